#include "functions/families.h"

namespace dremlin::functions {

void DeclareOperators(Library& /*library*/) {}

}  // namespace dremlin::functions

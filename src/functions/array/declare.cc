#include "functions/families.h"

namespace dremlin::functions {

void DeclareArrayFunctions(Library& /*library*/) {}

}  // namespace dremlin::functions

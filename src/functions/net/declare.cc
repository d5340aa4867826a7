#include "functions/families.h"

namespace dremlin::functions {

void DeclareNetFunctions(Library& /*library*/) {}

}  // namespace dremlin::functions

#include "functions/families.h"

namespace dremlin::functions {

void DeclareStringFunctions(Library& /*library*/) {}

}  // namespace dremlin::functions

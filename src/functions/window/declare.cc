#include "functions/families.h"

namespace dremlin::functions {

void DeclareWindowFunctions(Library& /*library*/) {}

}  // namespace dremlin::functions

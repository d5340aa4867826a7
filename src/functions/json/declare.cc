#include "functions/families.h"

namespace dremlin::functions {

void DeclareJsonFunctions(Library& /*library*/) {}

}  // namespace dremlin::functions

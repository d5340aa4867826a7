#include "functions/families.h"

namespace dremlin::functions {

void DeclareGeographyFunctions(Library& /*library*/) {}

}  // namespace dremlin::functions

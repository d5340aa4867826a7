#include "functions/families.h"

namespace dremlin::functions {

void DeclareMathFunctions(Library& /*library*/) {}

}  // namespace dremlin::functions

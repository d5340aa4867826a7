#include "functions/families.h"

namespace dremlin::functions {

void DeclareTimeFunctions(Library& /*library*/) {}

}  // namespace dremlin::functions

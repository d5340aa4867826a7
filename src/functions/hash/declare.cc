#include "functions/families.h"

namespace dremlin::functions {

void DeclareHashFunctions(Library& /*library*/) {}

}  // namespace dremlin::functions

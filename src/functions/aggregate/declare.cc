#include "functions/families.h"

namespace dremlin::functions {

void DeclareAggregateFunctions(Library& /*library*/) {}

}  // namespace dremlin::functions

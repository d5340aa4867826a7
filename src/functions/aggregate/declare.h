// The parts of the aggregate family.
#pragma once

#include "functions/library.h"

namespace dremlin::functions {

void DeclareSums(Library& library);
void DeclareStatistics(Library& library);
void DeclareApproximations(Library& library);
void DeclareHllCount(Library& library);
void DeclareKllQuantiles(Library& library);

}  // namespace dremlin::functions

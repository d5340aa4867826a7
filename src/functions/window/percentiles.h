// PERCENTILE_CONT and PERCENTILE_DISC, which look at a whole partition.
#pragma once

#include "functions/library.h"

namespace dremlin::functions {

void DeclarePercentiles(Library& library);

}  // namespace dremlin::functions

// Converts between geodesics and edges that are straight on a map, to within ten metres.
#pragma once

#include "types/geography/shapes.h"

namespace dremlin::geography {

Geography::Line FollowMapEdges(const Drawing::Line& line);

}  // namespace dremlin::geography

// Draws a chart as an SVG picture.
#pragma once

#include "warehouse/fugue/chart.h"

namespace dremlin::warehouse::fugue {

std::string DrawSvg(const Chart& chart);

}  // namespace dremlin::warehouse::fugue

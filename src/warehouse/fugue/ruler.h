// Maps the values of a chart's axis to pixels, and chooses its ticks.
#pragma once

#include "warehouse/fugue/chart.h"

namespace dremlin::warehouse::fugue {

struct Tick {
  double value = 0;
  std::string label;
};

class Ruler {
 public:
  Ruler(const Axis& axis, double first_pixel, double last_pixel);

  // Lengthens the ruler to reach the value.
  void Cover(double value);
  double Pixel(double value) const;
  std::vector<Tick> Ticks() const;

 private:
  // With a margin around what it covers.
  std::pair<double, double> Ends() const;

  const Axis& axis_;
  double first_pixel_;
  double last_pixel_;
  std::optional<std::pair<double, double>> covered_;
};

}  // namespace dremlin::warehouse::fugue

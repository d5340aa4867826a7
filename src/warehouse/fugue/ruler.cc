#include "warehouse/fugue/ruler.h"

#include <cmath>

#include "types/calendar.h"
#include "types/time_text.h"

namespace dremlin::warehouse::fugue {
namespace {

constexpr int kMostTicks = 8;
constexpr size_t kMostCategoryTicks = 40;
constexpr auto kDay = static_cast<double>(kMicrosPerDay);

// 1, 2 or 5 times a power of ten.
double RoundStep(double least) {
  const double power = std::pow(10, std::floor(std::log10(least)));
  for (const double factor : {1, 2, 5}) {
    if (factor * power >= least) return factor * power;
  }
  return 10 * power;
}

double TimeStep(double least) {
  for (const double seconds : {1, 5, 15, 60, 300, 900, 3'600, 10'800, 21'600}) {
    if (seconds * kMicrosPerSecond >= least) return seconds * kMicrosPerSecond;
  }
  return std::max(RoundStep(least / kDay), 1.0) * kDay;
}

std::string TimeLabel(double micros, double step) {
  const Datetime time{static_cast<int64_t>(micros)};
  std::string label;
  if (!IsInRange(time)) return label;
  if (step >= kDay) {
    AppendText(label, DateOf(time));
  } else {
    AppendText(label, time);
  }
  return label;
}

}  // namespace

Ruler::Ruler(const Axis& axis, double first_pixel, double last_pixel)
    : axis_(axis), first_pixel_(first_pixel), last_pixel_(last_pixel) {
  if (axis.categories.empty()) return;
  covered_ = {-0.5, static_cast<double>(axis.categories.size()) - 0.5};
}

void Ruler::Cover(double value) {
  if (!covered_) covered_ = {value, value};
  covered_ = {std::min(covered_->first, value), std::max(covered_->second, value)};
}

std::pair<double, double> Ruler::Ends() const {
  const auto [least, greatest] = covered_.value_or(std::pair{0.0, 1.0});
  double margin = greatest / 25 - least / 25;
  if (margin == 0) margin = axis_.scale == Axis::kTime ? kDay : std::max(std::abs(least) / 25, 1.0);
  return {least - margin, greatest + margin};
}

double Ruler::Pixel(double value) const {
  const auto [low, high] = Ends();
  return std::lerp(first_pixel_, last_pixel_, (value - low) / (high - low));
}

std::vector<Tick> Ruler::Ticks() const {
  std::vector<Tick> ticks;
  if (axis_.scale == Axis::kCategory) {
    const size_t stride = axis_.categories.size() / (kMostCategoryTicks + 1) + 1;
    for (size_t i = 0; i < axis_.categories.size(); i += stride) {
      ticks.push_back({static_cast<double>(i), axis_.categories[i]});
    }
    return ticks;
  }
  const auto [low, high] = Ends();
  const bool is_time = axis_.scale == Axis::kTime;
  const double step = (is_time ? TimeStep : RoundStep)((high - low) / kMostTicks);
  for (int i = 0; i <= kMostTicks; ++i) {
    const double value = (std::ceil(low / step) + i) * step;
    if (!(value <= high)) break;
    ticks.push_back({value, is_time ? TimeLabel(value, step) : fmt::format("{:.10g}", value)});
  }
  return ticks;
}

}  // namespace dremlin::warehouse::fugue

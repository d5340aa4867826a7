#include "warehouse/fugue/chart.h"

#include <cmath>
#include <map>

#include "types/calendar.h"
#include "types/decimal.h"
#include "types/value_text.h"

namespace dremlin::warehouse::fugue {
namespace {

using sql::fugue::Plot;

constexpr size_t kMaxMarks = 20'000;
constexpr size_t kMaxCategories = 200;
constexpr size_t kMaxSeries = 20;
constexpr int64_t kMaxBins = 1'000;
constexpr double kCategoryBarWidth = 0.8;

Axis::Scale ScaleOf(const Type& type) {
  if (type.is(kDate) || type.is(kDatetime) || type.is(kTimestamp)) return Axis::kTime;
  const bool is_number =
      type.is(kInt64) || type.is(kFloat64) || type.is(kNumeric) || type.is(kBigNumeric);
  return is_number ? Axis::kNumber : Axis::kCategory;
}

double NumberOf(Cell cell) {
  const Type& type = cell.type();
  if (type.is(kFloat64)) return cell.As<double>();
  if (type.is(kNumeric)) return decimal::ToFloat64(cell.As<Numeric>());
  if (type.is(kBigNumeric)) return decimal::ToFloat64(cell.As<BigNumeric>());
  if (type.is(kDate)) return static_cast<double>(DatetimeOf(cell.As<Date>()).micros);
  if (type.is(kDatetime)) return static_cast<double>(cell.As<Datetime>().micros);
  if (type.is(kTimestamp)) return static_cast<double>(cell.As<Timestamp>().micros);
  return static_cast<double>(cell.As<int64_t>());
}

// Places the values of one column along an axis.
class Dimension {
 public:
  // Without a name, every row is at 0.
  Dimension(const Result& rows, const sql::ast::Identifier& name, bool is_categorical,
            size_t max_categories)
      : position_(name.position), max_categories_(max_categories) {
    if (!name) return;
    column_ = FindField(rows.schema(), name.name);
    if (!column_) throw error::At(position_, "The data frame has no column {}", name.name);
    axis_.name = name.name;
    own_scale_ = ScaleOf(rows.schema()[*column_].type());
    axis_.scale = is_categorical ? Axis::kCategory : own_scale_;
    if (axis_.scale == Axis::kCategory) FindCategories(rows);
  }

  const Axis& axis() const { return axis_; }

  // Not finite if the row has no place.
  double Place(const Batch& batch, size_t row) {
    if (!column_) return 0;
    const Cell cell = batch.At(row, *column_);
    if (cell.is_null()) return NAN;
    if (axis_.scale != Axis::kCategory) return NumberOf(cell);
    return places_.at(Label(cell));
  }

 private:
  const std::string& Label(Cell cell) {
    label_.clear();
    AppendPrintable(label_, cell);
    return label_;
  }

  // Numbers and times are in ascending order, and all else in the order of the rows.
  void FindCategories(const Result& rows) {
    std::vector<std::pair<double, std::string>> found;
    rows.VisitRows(0, [&](const Batch& batch, size_t row) {
      const Cell cell = batch.At(row, *column_);
      if (cell.is_null() || !places_.try_emplace(Label(cell)).second) return true;
      if (found.size() == max_categories_) {
        throw error::At(position_, "A chart can tell apart {} values of {}, and there are more",
                        max_categories_, axis_.name);
      }
      found.emplace_back(own_scale_ == Axis::kCategory ? 0 : NumberOf(cell), label_);
      return true;
    });
    std::ranges::stable_sort(
        found, [](auto& a, auto& b) { return std::is_lt(std::weak_order(a.first, b.first)); });
    for (auto& [number, label] : found) {
      places_[label] = static_cast<double>(axis_.categories.size());
      axis_.categories.push_back(std::move(label));
    }
  }

  Position position_;
  size_t max_categories_;
  std::optional<size_t> column_;
  Axis::Scale own_scale_ = Axis::kNumber;
  Axis axis_;
  std::map<std::string, double> places_;
  std::string label_;
};

class ChartBuilder {
 public:
  ChartBuilder(const Plot& plot, const Result& rows)
      : plot_(plot),
        rows_(rows),
        x_(rows, plot.x, plot.kind == Plot::kBar, kMaxCategories),
        y_(rows, plot.y, false, kMaxCategories),
        hue_(rows, plot.hue, true, kMaxSeries),
        chart_{plot.kind, x_.axis(), y_.axis(), plot.hue.name} {
    for (const std::string& name : hue_.axis().categories) chart_.series.push_back({name});
    if (!plot.hue) chart_.series.emplace_back();
  }

  Chart Build() {
    if (plot_.kind == Plot::kScatter) {
      ForEachPoint([&](size_t series, Point point) {
        CountMark();
        chart_.series[series].points.push_back(point);
      });
    } else if (plot_.kind == Plot::kHistogram) {
      CountInBins();
    } else {
      Average();
    }
    return std::move(chart_);
  }

 private:
  struct Group {
    double mean = 0;
    double count = 0;
  };

  template <typename Visit>
  void ForEachPoint(Visit visit) {
    rows_.VisitRows(0, [&](const Batch& batch, size_t row) {
      const Point point{x_.Place(batch, row), y_.Place(batch, row)};
      const double series = hue_.Place(batch, row);
      if (std::isfinite(point.x) && std::isfinite(point.y) && std::isfinite(series)) {
        visit(static_cast<size_t>(series), point);
      }
      return true;
    });
  }

  void CountMark() {
    if (++marks_ <= kMaxMarks) return;
    throw error::At(plot_.position, "A chart holds at most {} points; aggregate or SAMPLE the rows",
                    kMaxMarks);
  }

  // Makes a mark, of that measure, for the rows of each series whose x have the same key.
  template <typename Key>
  void MarkGroups(Key key, double Group::* measure) {
    std::map<std::pair<size_t, double>, Group> groups;
    ForEachPoint([&](size_t series, Point point) {
      Group& group = groups[{series, key(point.x)}];
      if (++group.count == 1) CountMark();
      group.mean += point.y / group.count - group.mean / group.count;
    });
    for (const auto& [place, group] : groups) {
      chart_.series[place.first].points.push_back({place.second, group.*measure});
    }
  }

  void Average() {
    if (chart_.y.scale != Axis::kNumber) {
      throw error::At(plot_.y.position, "The column {} must hold numbers to be y", plot_.y.name);
    }
    if (plot_.kind == Plot::kBar) chart_.bar_width = kCategoryBarWidth;
    MarkGroups(std::identity(), &Group::mean);
  }

  void CountInBins() {
    if (plot_.bins && (*plot_.bins < 1 || *plot_.bins > kMaxBins)) {
      throw error::At(plot_.position, "bins must be from 1 to {}", kMaxBins);
    }
    chart_.y.name = "Count";
    if (chart_.x.scale == Axis::kCategory) {
      chart_.bar_width = kCategoryBarWidth;
      return MarkGroups(std::identity(), &Group::count);
    }
    double least = INFINITY;
    double greatest = -INFINITY;
    double count = 0;
    ForEachPoint([&](size_t /*series*/, Point point) {
      least = std::min(least, point.x);
      greatest = std::max(greatest, point.x);
      ++count;
    });
    // Sturges' rule, unless told.
    const double bins =
        plot_.bins ? static_cast<double>(*plot_.bins) : std::ceil(std::log2(count)) + 1;
    const double spread = greatest / bins - least / bins;
    const double width = chart_.bar_width = spread > 0 ? spread : 1;
    const auto middle_of_bin = [&](double x) {
      if (spread <= 0) return x;
      return least + (std::min(std::floor((x - least) / width), bins - 1) + 0.5) * width;
    };
    MarkGroups(middle_of_bin, &Group::count);
  }

  const Plot& plot_;
  const Result& rows_;
  Dimension x_;
  Dimension y_;
  Dimension hue_;
  Chart chart_;
  size_t marks_ = 0;
};

}  // namespace

Chart MakeChart(const Plot& plot, const Result& rows) { return ChartBuilder(plot, rows).Build(); }

}  // namespace dremlin::warehouse::fugue

#include "warehouse/fugue/svg.h"

#include "warehouse/fugue/ruler.h"

namespace dremlin::warehouse::fugue {
namespace {

using sql::fugue::Plot;

constexpr double kLeft = 110;
constexpr double kRight = 730;
constexpr double kTop = 44;
constexpr double kBottom = 404;
constexpr double kHeight = 520;
constexpr double kLegendWidth = 150;
constexpr size_t kLongestLabel = 20;  // In characters.
constexpr size_t kLongestTitle = 80;

constexpr std::array kColors = {"#1f77b4", "#ff7f0e", "#2ca02c", "#d62728", "#9467bd",
                                "#8c564b", "#e377c2", "#7f7f7f", "#bcbd22", "#17becf",
                                "#aec7e8", "#ffbb78", "#98df8a", "#ff9896", "#c5b0d5",
                                "#c49c94", "#f7b6d2", "#c7c7c7", "#dbdb8d", "#9edae5"};

std::string XmlText(std::string_view text, size_t longest) {
  std::string escaped;
  size_t characters = 0;
  for (const char c : text) {
    if ((c & 0xC0) != 0x80 && ++characters > longest) return escaped + "…";
    if (c == '<' || c == '>' || c == '&') {
      escaped += fmt::format("&#{};", int{c});
    } else {
      escaped += static_cast<unsigned char>(c) < ' ' ? ' ' : c;
    }
  }
  return escaped;
}

class Drawing {
 public:
  explicit Drawing(const Chart& chart)
      : chart_(chart), x_(chart.x, kLeft, kRight), y_(chart.y, kBottom, kTop) {
    if (chart.bar_width > 0) y_.Cover(0);
    for (const Series& series : chart.series) {
      for (const Point& point : series.points) {
        x_.Cover(point.x - chart.bar_width / 2);
        x_.Cover(point.x + chart.bar_width / 2);
        y_.Cover(point.y);
      }
    }
  }

  std::string Draw() {
    Add(R"(<svg xmlns="http://www.w3.org/2000/svg" width="{0}" height="{1}" viewBox="0 0 {0} {1}")"
        R"( font-family="sans-serif" font-size="12">)",
        kRight + 30 + (chart_.hue.empty() ? 0 : kLegendWidth), kHeight);
    Add("<title>{}</title>", XmlText(chart_.Title(), kLongestTitle));
    Add(R"(<rect width="100%" height="100%" fill="white"/>)");
    DrawAxes();
    for (size_t i = 0; i < chart_.series.size(); ++i) DrawSeries(i);
    if (!chart_.hue.empty()) DrawLegend();
    Add("</svg>");
    return std::move(svg_);
  }

 private:
  template <typename... Args>
  void Add(fmt::format_string<Args...> format, Args&&... args) {
    fmt::format_to(std::back_inserter(svg_), format, std::forward<Args>(args)...);
    svg_ += '\n';
  }

  void Text(Point at, std::string_view anchor, std::string_view text,
            size_t longest = kLongestLabel, int degrees = 0) {
    Add(R"svg(<text transform="translate({:.1f} {:.1f}) rotate({})" text-anchor="{}">{}</text>)svg",
        at.x, at.y, degrees, anchor, XmlText(text, longest));
  }

  void DrawAxes() {
    for (const Tick& tick : y_.Ticks()) {
      const double y = y_.Pixel(tick.value);
      Add(R"(<path d="M{} {:.1f}H{}" stroke="#e6e6e6"/>)", kLeft, y, kRight);
      Text({kLeft - 8, y + 4}, "end", tick.label);
    }
    for (const Tick& tick : x_.Ticks()) {
      const double x = x_.Pixel(tick.value);
      Add(R"(<path d="M{:.1f} {}v5" stroke="#444"/>)", x, kBottom);
      if (chart_.x.scale == Axis::kNumber) {
        Text({x, kBottom + 20}, "middle", tick.label);
      } else {
        Text({x + 4, kBottom + 16}, "end", tick.label, kLongestLabel, -35);
      }
    }
    Add(R"(<path d="M{} {}V{}H{}" fill="none" stroke="#444"/>)", kLeft, kTop, kBottom, kRight);
    Text({(kLeft + kRight) / 2, kTop - 18}, "middle", chart_.Title(), kLongestTitle);
    Text({(kLeft + kRight) / 2, kHeight - 14}, "middle", chart_.x.name, kLongestTitle);
    Text({18, (kTop + kBottom) / 2}, "middle", chart_.y.name, kLongestTitle, -90);
  }

  void DrawSeries(size_t index) {
    const std::vector<Point>& points = chart_.series[index].points;
    Add(R"(<g class="series" color="{}" fill="currentColor">)", kColors[index % kColors.size()]);
    if (chart_.bar_width > 0) {
      for (const Point& point : points) DrawBar(point, index);
    } else if (chart_.kind == Plot::kLine && points.size() > 1) {
      DrawLine(points);
    } else {
      for (const Point& point : points) {
        Add(R"(<circle cx="{:.1f}" cy="{:.1f}" r="3"/>)", x_.Pixel(point.x), y_.Pixel(point.y));
      }
    }
    Add("</g>");
  }

  void DrawLine(const std::vector<Point>& points) {
    std::string corners;
    for (const Point& point : points) {
      corners += fmt::format("{:.1f},{:.1f} ", x_.Pixel(point.x), y_.Pixel(point.y));
    }
    Add(R"(<polyline points="{}" fill="none" stroke="currentColor" stroke-width="2"/>)", corners);
  }

  // The bars of the series stand side by side.
  void DrawBar(Point point, size_t series) {
    const double width = chart_.bar_width / static_cast<double>(chart_.series.size());
    const double left = point.x - chart_.bar_width / 2 + width * static_cast<double>(series);
    const double top = y_.Pixel(std::max(point.y, 0.0));
    Add(R"(<rect x="{:.1f}" y="{:.1f}" width="{:.2f}" height="{:.1f}"/>)", x_.Pixel(left), top,
        0.97 * (x_.Pixel(left + width) - x_.Pixel(left)), y_.Pixel(std::min(point.y, 0.0)) - top);
  }

  void DrawLegend() {
    Point at{kRight + 20, kTop + 10};
    Text(at, "start", chart_.hue);
    for (size_t i = 0; i < chart_.series.size(); ++i) {
      at.y += 18;
      Add(R"(<rect x="{}" y="{}" width="10" height="10" fill="{}"/>)", at.x, at.y - 9,
          kColors[i % kColors.size()]);
      Text({at.x + 16, at.y}, "start", chart_.series[i].name);
    }
  }

  const Chart& chart_;
  Ruler x_;
  Ruler y_;
  std::string svg_;
};

}  // namespace

std::string DrawSvg(const Chart& chart) { return Drawing(chart).Draw(); }

}  // namespace dremlin::warehouse::fugue

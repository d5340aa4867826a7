// The marks of a chart, computed from a query's rows as seaborn computes them.
#pragma once

#include <string>
#include <vector>

#include "sql/fugue/script.h"
#include "warehouse/query/result.h"

namespace dremlin::warehouse::fugue {

struct Axis {
  // A time is in microseconds, and a category is an index of `categories`.
  enum Scale { kNumber, kTime, kCategory } scale = kNumber;
  std::string name;
  std::vector<std::string> categories;
};

struct Point {
  double x = 0;
  double y = 0;
};

struct Series {
  std::string name;  // The value of the hue column.
  std::vector<Point> points;
};

struct Chart {
  sql::fugue::Plot::Kind kind = sql::fugue::Plot::kLine;
  Axis x;
  Axis y;
  std::string hue;       // Empty if there is none.
  double bar_width = 0;  // Along x, of all the series together; 0 unless the marks are bars.
  std::vector<Series> series;

  std::string Title() const { return y.name + " by " + x.name; }
};

// Leaves out rows that hold NULL, NaN or an infinity in a plotted column.
Chart MakeChart(const sql::fugue::Plot& plot, const Result& rows);

}  // namespace dremlin::warehouse::fugue

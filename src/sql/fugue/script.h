// A FugueSQL script as GoogleSQL syntax trees.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "sql/syntax/query_tree.h"

namespace dremlin::sql::fugue {

// A statement that makes a data frame.
struct Step {
  ast::QueryPtr query;  // It may read the steps before it.
  std::string text;
  ast::Identifier name;        // Of an assignment.
  ast::Identifier yielded_as;  // Present if it has YIELD.
  bool is_random = false;
};

struct Plot {
  enum Kind { kLine, kBar, kScatter, kHistogram } kind = kLine;
  Position position;
  ast::Identifier x;
  ast::Identifier y;
  ast::Identifier hue;
  std::optional<int64_t> bins;

  // Seaborn's names, in the order of Kind.
  static constexpr std::array<std::string_view, 4> kNames = {"lineplot", "barplot", "scatterplot",
                                                             "histplot"};
};

// PRINT, or with a plot, OUTPUT.
struct Output {
  size_t steps_before = 0;
  ast::QueryPtr query;
  std::string text;
  std::string title;
  ast::QueryPtr row_count;  // Present if it has ROWCOUNT.
  std::optional<Plot> plot;
};

struct Script {
  std::vector<Step> steps;
  std::vector<Output> outputs;
};

// The text has been through ExpandTemplate. The script has at least one step or output.
Script ParseScript(std::string_view text);

// Refuses a part of FugueSQL, and says how to run the real Fugue.
Error NeedsRealFugue(Position position, std::string_view feature);

}  // namespace dremlin::sql::fugue

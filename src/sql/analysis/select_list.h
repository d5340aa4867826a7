// The items of a select list, with each `*` expanded.
#pragma once

#include "sql/analysis/scope.h"

namespace dremlin::sql {

struct SelectedValue {
  std::string name;
  Typed value;
  bool is_from_star = false;
};

std::vector<SelectedValue> AnalyzeSelectItem(const Scope& scope, const ast::SelectItem& item);

}  // namespace dremlin::sql

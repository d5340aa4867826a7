// Drops the columns that nothing uses. As in BigQuery, they are then neither read nor computed.
#include "sql/plan/properties.h"
#include "sql/plan/traversal.h"
#include "sql/rewrite/passes.h"

namespace dremlin::sql {
namespace {

using namespace plan;

// Works from the top down. Ids are unique, so one set of needed columns serves the whole plan.
class Pruner {
 public:
  void Need(const Column& column) { needed_.insert(column.id); }

  RelationPtr Prune(const RelationPtr& original) {
    Relation relation = *original;
    if (auto* with = std::get_if<With>(&relation.node)) return PruneWith(*with, relation.inputs);
    std::visit([&](auto& node) { Drop(node); }, relation.node);
    ForEachExpr(relation, [&](ExprPtr& expr) { expr = Use(expr); });
    // The right side of a join may need columns of the left.
    for (RelationPtr& input : std::views::reverse(relation.inputs)) input = Prune(input);
    const bool is_empty = (relation.As<Project>() && relation.As<Project>()->columns.empty()) ||
                          (relation.As<Window>() && relation.As<Window>()->functions.empty());
    return is_empty ? relation.inputs[0] : std::make_shared<const Relation>(std::move(relation));
  }

 private:
  bool IsNeeded(const Column& column) const { return needed_.contains(column.id); }

  ExprPtr Use(const ExprPtr& expr) {
    if (const auto* column = expr->As<Column>()) Need(*column);
    if (const auto* subquery = expr->As<Subquery>()) Need(subquery->column);
    return RewriteParts(expr, parts_);
  }

  template <typename Output>
  void DropUnneeded(std::vector<Output>& outputs) const {
    std::erase_if(outputs, [&](const Output& output) { return !IsNeeded(output.column); });
  }

  // Keeps the entries of `row` whose columns are needed.
  template <typename T>
  void KeepNeeded(const std::vector<Column>& columns, std::vector<T>& row) const {
    std::vector<T> kept;
    for (size_t i = 0; i < columns.size(); ++i) {
      if (IsNeeded(columns[i])) kept.push_back(row[i]);
    }
    row = std::move(kept);
  }

  void Drop(Scan& scan) { DropUnneeded(scan.outputs); }
  void Drop(Project& project) { DropUnneeded(project.columns); }
  void Drop(Window& window) { DropUnneeded(window.functions); }

  void Drop(Aggregate& aggregate) {
    DropUnneeded(aggregate.aggregates);
    DropUnneeded(aggregate.groupings);
  }

  void Drop(Unnest& unnest) {
    if (unnest.offset && !IsNeeded(*unnest.offset)) unnest.offset.reset();
  }

  void Drop(Values& values) {
    for (Exprs& row : values.rows) KeepNeeded(values.columns, row);
    KeepNeeded(values.columns, values.columns);
  }

  void Drop(UnionAll& all) {
    for (std::vector<Column>& columns : all.input_columns) {
      KeepNeeded(all.columns, columns);
      for (const Column& column : columns) Need(column);
    }
    KeepNeeded(all.columns, all.columns);
  }

  void Drop(NamedQueryScan& scan) {
    DropUnneeded(scan.outputs);
    for (const Scan::Output& output : scan.outputs) scanned_[scan.id].insert(output.index);
  }

  void Drop(auto& /*node*/) {}

  RelationPtr PruneWith(With& with, std::vector<RelationPtr>& inputs) {
    inputs.back() = Prune(inputs.back());
    for (size_t i = with.entries.size(); i-- > 0;) {
      With::Entry& entry = with.entries[i];
      for (size_t index = 0; index < entry.columns.size(); ++index) {
        if (entry.recursive || scanned_[entry.id].contains(index)) {
          Need(entry.columns[index]);
        } else {
          entry.columns[index].id = With::kUnused;
        }
      }
      inputs[i] = Prune(inputs[i]);
    }
    return Over(std::move(inputs), std::move(with));
  }

  ColumnIds needed_;
  std::unordered_map<int, std::unordered_set<size_t>> scanned_;
  const PartRewriter parts_{[this](const ExprPtr& part) { return Use(part); },
                            [this](const RelationPtr& part) { return Prune(part); }};
};

}  // namespace

RelationPtr PruneColumns(const Query& query) {
  Pruner pruner;
  for (const Column& column : query.columns) pruner.Need(column);
  return pruner.Prune(query.relation);
}

}  // namespace dremlin::sql

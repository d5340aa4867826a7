#include "sql/rewrite/constant_rows.h"

#include "sql/plan/properties.h"
#include "sql/plan/traversal.h"
#include "sql/rewrite/passes.h"

namespace dremlin::sql {
namespace {

using namespace plan;

// The rows of a Values under any number of Projects, if each wanted column folds to a constant.
std::optional<std::vector<Exprs>> FoldedRows(const Query& query) {
  std::vector<const Project*> projects;
  const Relation* relation = query.relation.get();
  for (; relation->As<Project>() != nullptr; relation = relation->inputs[0].get()) {
    projects.push_back(relation->As<Project>());
  }
  const auto* values = relation->As<Values>();
  if (values == nullptr) return std::nullopt;
  std::vector<Exprs> rows;
  for (const Exprs& row : values->rows) {
    Definitions known;
    const auto define = [&](const Column& column, const ExprPtr& value) {
      if (value->As<Value>() != nullptr) known[column.id] = value;
    };
    for (size_t i = 0; i < row.size(); ++i) define(values->columns[i], row[i]);
    for (const Project* project : std::views::reverse(projects)) {
      for (const auto& [column, value] : project->columns) define(column, Substitute(value, known));
    }
    Exprs& folded = rows.emplace_back();
    for (const Column& column : query.columns) {
      if (!folded.emplace_back(known[column.id])) return std::nullopt;
    }
  }
  return rows;
}

}  // namespace

std::shared_ptr<const RowSource> KnownRows(const Query& query) {
  const std::optional<std::vector<Exprs>> rows = FoldedRows(query);
  if (!rows) return nullptr;
  std::vector<Type> types = ColumnTypes(query);
  auto batch = std::make_shared<Batch>(types, rows->size());
  for (size_t row = 0; row < rows->size(); ++row) {
    for (size_t i = 0; i < types.size(); ++i)
      batch->writer(i).Copy(row, (*rows)[row][i]->As<Value>()->cell());
  }
  batch->Finish(rows->size());
  return SourceOfBatches(std::move(types), {std::move(batch)});
}

RelationPtr MergeConstantRows(const Relation& all, ColumnFactory& columns) {
  const UnionAll& node = *all.As<UnionAll>();
  UnionAll merged{node.columns};
  std::vector<RelationPtr> inputs;
  Values pending;
  const auto flush = [&] {
    if (pending.rows.empty()) return;
    for (const Column& column : node.columns) pending.columns.push_back(columns.New(column.type));
    merged.input_columns.push_back(pending.columns);
    inputs.push_back(Over({}, std::exchange(pending, {})));
  };
  for (size_t i = 0; i < all.inputs.size(); ++i) {
    const auto rows = FoldedRows({all.inputs[i], node.input_columns[i]});
    if (rows) {
      pending.rows.insert(pending.rows.end(), rows->begin(), rows->end());
    } else {
      flush();
      inputs.push_back(all.inputs[i]);
      merged.input_columns.push_back(node.input_columns[i]);
    }
  }
  if (inputs.empty()) return Over({}, Values{node.columns, std::move(pending.rows)});
  flush();
  return inputs.size() < all.inputs.size() ? Over(std::move(inputs), std::move(merged)) : nullptr;
}

}  // namespace dremlin::sql

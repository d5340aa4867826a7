#include "sql/analysis/query.h"

#include "base/overloaded.h"
#include "sql/analysis/expression.h"
#include "sql/analysis/named_queries.h"
#include "sql/analysis/select_block.h"

namespace dremlin::sql {
namespace {

Rows AnalyzeWholeSelect(const Scope& scope, const ast::Select& select,
                        const std::vector<ast::OrderItem>& order_by) {
  if (select.from) return AnalyzeSelect(scope, AnalyzeFrom(scope, *select.from), select, order_by);
  const auto refuse = [&](bool has_clause, std::string_view clause) {
    if (!has_clause) return;
    throw error::At(select.position, "Query without FROM clause cannot have {} clause", clause);
  };
  refuse(select.where != nullptr, "a WHERE");
  refuse(!select.group_by.empty() || select.group_by_all, "a GROUP BY");
  refuse(select.having != nullptr, "a HAVING");
  refuse(select.qualify != nullptr, "a QUALIFY");
  refuse(!select.windows.empty(), "a WINDOW");
  refuse(!order_by.empty(), "an ORDER BY");
  return AnalyzeSelect(scope, {plan::OneRow()}, select);
}

Rows AnalyzeSetOperation(const Scope& scope, const ast::SetOperation& operation) {
  std::vector<SetInput> inputs;
  for (const ast::QueryPtr& input : operation.inputs) {
    inputs.push_back({AnalyzeRows(scope, *input), input->position});
  }
  return Combine(scope, operation.op, std::move(inputs));
}

Rows AnalyzeBody(const Scope& scope, const ast::Query& query) {
  return Match(
      query.body,
      [&](const ast::Select& select) { return AnalyzeWholeSelect(scope, select, query.order_by); },
      [&](const ast::SetOperation& operation) {
        return ApplyOrderBy(scope, AnalyzeSetOperation(scope, operation), query.order_by);
      },
      [&](const ast::QueryPtr& inner) {
        return ApplyOrderBy(scope, AnalyzeRows(scope, *inner), query.order_by);
      },
      [&](const ast::FromPtr& from) { return AnalyzeFrom(scope, *from); });
}

// FROM t |> TABLESAMPLE is FROM t TABLESAMPLE.
std::optional<ast::From> SampledTable(const ast::Query& query) {
  const auto* from = std::get_if<ast::FromPtr>(&query.body);
  const auto* first =
      query.pipes.empty() ? nullptr : std::get_if<ast::TableOperator>(&query.pipes[0].node);
  if (!from || !first || !std::holds_alternative<ast::Sample>(first->node)) return std::nullopt;
  ast::From sampled = **from;
  sampled.operators.push_back(*first);
  return sampled;
}

}  // namespace

Rows AnalyzeRows(const Scope& scope, const ast::Query& query) {
  NamedQueries named(scope, query.with);
  std::span<const ast::PipeOperator> pipes = query.pipes;
  const std::optional<ast::From> sampled = SampledTable(query);
  Rows rows = sampled ? AnalyzeFrom(named.scope(), *sampled) : AnalyzeBody(named.scope(), query);
  if (query.limit) rows = ApplyLimit(named.scope(), std::move(rows), *query.limit);
  rows = ApplyPipes(named.scope(), std::move(rows), pipes.subspan(sampled ? 1 : 0));
  rows.names.ranges.clear();
  rows.names.pseudocolumns.clear();
  return named.Enclose(std::move(rows));
}

Rows AnalyzeSelect(const Scope& scope, Rows input, const ast::Select& select,
                   const std::vector<ast::OrderItem>& order_by) {
  if (select.where) {
    const Scope where = scope.Inner(input.names, "WHERE clause");
    input.relation = plan::Where(input.relation, AnalyzeCondition(where, *select.where));
  }
  SelectBlock block(scope, std::move(input), select.windows);
  block.Select(select.items);
  if (select.group_by_all) block.GroupByAll();
  if (!select.group_by.empty()) block.GroupBy(select.group_by);
  if (select.having) block.Having(*select.having);
  if (select.qualify) block.Qualify(*select.qualify);
  if (select.distinct) block.Distinct();
  block.OrderBy(order_by);
  return Shaped(block.Finish(), select);
}

Rows Shaped(Rows rows, const ast::Select& select) {
  if (select.shape == ast::Select::kAsStruct) {
    Typed row{rows.names.Row(), select.position, Origin::kConstructor};
    for (const NamedValue& column : rows.names.columns) {
      row.parts.push_back(column.AsTyped(select.position));
    }
    rows.names = Names::OfValueTable({"", row.expr, row});
  } else if (select.shape == ast::Select::kAsValue) {
    if (rows.names.columns.size() != 1) {
      throw error::At(select.position, "SELECT AS VALUE query must have exactly one column");
    }
    rows.names.columns[0].name.clear();
    rows.names = Names::OfValueTable(rows.names.columns[0]);
  }
  return rows;
}

Rows ApplyOrderBy(const Scope& scope, Rows input, const std::vector<ast::OrderItem>& order_by) {
  if (order_by.empty()) return input;
  SelectBlock block(scope, input);
  block.OrderBy(order_by);
  return {block.Finish().relation, std::move(input.names)};
}

Rows ApplyLimit(const Scope& scope, Rows input, const ast::Limit& limit) {
  input.relation =
      plan::Over({input.relation},
                 plan::Limit{AnalyzeCount(scope, *limit.count, "LIMIT"),
                             limit.offset ? AnalyzeCount(scope, *limit.offset, "OFFSET") : 0});
  return input;
}

plan::Query Materialize(const Scope& scope, const RelationPtr& relation,
                        const std::vector<NamedValue>& values) {
  plan::Projection projection(scope.columns());
  std::vector<plan::Column> columns;
  for (const NamedValue& value : values) columns.push_back(projection.Add(value.value));
  return {projection.Over(relation), std::move(columns)};
}

Names NamesLike(const Names& shape, const std::vector<plan::Column>& columns) {
  if (shape.row_value) return Names::OfValueTable({shape.row_value->name, plan::Ref(columns[0])});
  Names names;
  for (size_t i = 0; i < shape.columns.size(); ++i) {
    names.columns.push_back({shape.columns[i].name, plan::Ref(columns[i])});
  }
  return names;
}

}  // namespace dremlin::sql

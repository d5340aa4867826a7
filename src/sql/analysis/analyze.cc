#include "sql/analysis/analyze.h"

#include "sql/analysis/coercion.h"
#include "sql/analysis/dml.h"
#include "sql/analysis/expression.h"
#include "sql/analysis/query.h"
#include "sql/rewrite/constant_rows.h"
#include "sql/rewrite/rewrite.h"

namespace dremlin::sql {

AnalyzedQuery AnalyzeStatement(const Environment& environment,
                               const std::function<Rows(const Scope&)>& analyze) {
  StatementState statement{environment.Settings()};
  const Scope scope{&statement, &environment};
  const Rows rows = analyze(scope);
  AnalyzedQuery result{Rewrite(Materialize(scope, rows.relation, rows.names.columns),
                               statement.columns, statement.settings.optimizations)};
  for (const NamedValue& column : rows.names.columns) result.names.push_back(column.name);
  result.is_repeatable = statement.is_repeatable;
  return result;
}

AnalyzedQuery AnalyzeQuery(const Environment& environment, const ast::Query& query,
                           const Schema* columns) {
  return AnalyzeStatement(environment, [&](const Scope& scope) {
    Rows rows = AnalyzeRows(scope, query);
    if (columns == nullptr) return rows;
    Names assigned;
    for (const ExprPtr& value : AssignOutputs(scope, rows.names, *columns, query.position)) {
      assigned.columns.push_back({(*columns)[assigned.columns.size()].name, value});
    }
    return Rows{rows.relation, std::move(assigned)};
  });
}

AnalyzedQuery AnalyzeExpression(const Environment& environment, const ast::ExprPtr& expression,
                                const std::optional<Type>& type) {
  return AnalyzeStatement(environment, [&](const Scope& scope) {
    const Typed value = Analyze(scope, *expression);
    if (type && !CoercionCost(value, *type)) {
      throw error::At(value.position, "Cannot coerce expression of type {} to type {}",
                      value.type(), *type);
    }
    return Rows{plan::OneRow(), {{{"", type ? Coerce(scope, value, *type) : value.expr}}}};
  });
}

AnalyzedQuery AnalyzeDml(const Environment& environment, const ast::Dml& statement) {
  return AnalyzeStatement(environment,
                          [&](const Scope& scope) { return AnalyzeChangeSet(scope, statement); });
}

std::shared_ptr<const RowSource> ConstantRows(const plan::Query& query) { return KnownRows(query); }

}  // namespace dremlin::sql

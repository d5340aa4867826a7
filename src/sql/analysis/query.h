// The analysis of each part of a query.
#pragma once

#include "sql/analysis/scope.h"

namespace dremlin::sql {

struct AnalyzedQuery;

// The finished plan of the rows that `analyze` makes in a new statement's scope.
AnalyzedQuery AnalyzeStatement(const Environment& environment,
                               const std::function<Rows(const Scope&)>& analyze);

Rows AnalyzeRows(const Scope& scope, const ast::Query& query);
Rows AnalyzeSelect(const Scope& scope, Rows input, const ast::Select& select,
                   const std::vector<ast::OrderItem>& order_by = {});
// Applies AS STRUCT or AS VALUE.
Rows Shaped(Rows rows, const ast::Select& select);
Rows ApplyOrderBy(const Scope& scope, Rows input, const std::vector<ast::OrderItem>& order_by);
Rows ApplyLimit(const Scope& scope, Rows input, const ast::Limit& limit);
Rows ApplyPipes(const Scope& scope, Rows input, std::span<const ast::PipeOperator> pipes);

// The values as columns of the relation.
plan::Query Materialize(const Scope& scope, const RelationPtr& relation,
                        const std::vector<NamedValue>& values);
// The columns under the names of `shape`, and as a value table if that is one.
Names NamesLike(const Names& shape, const std::vector<plan::Column>& columns);

Rows AnalyzeFrom(const Scope& scope, const ast::From& from);
plan::JoinKind KindOf(ast::JoinKind kind);
Rows AnalyzeJoin(const Scope& scope, Rows left, const ast::Join& join);
// A WITH query, a view or a stored table, with no alias yet.
Rows AnalyzeTable(const Scope& scope, const ast::Path& name, TableRequest request = {});
Rows ScanTable(const Scope& scope, const FoundTable& table);
// Calls `analyze` with the scope of the view's own text, and names the view in its errors.
void InViewScope(const Scope& scope, const FoundTable& view,
                 const std::function<void(const Scope&)>& analyze);
// Whether the item is an UNNEST, written or implied.
bool IsArrayScan(const Scope& scope, const ast::From& from);

Rows ApplyTableOperator(const Scope& scope, Rows input, const ast::TableOperator& table_operator);
double AnalyzeSamplePercent(const Scope& scope, const ast::Sample& sample);
Rows ApplyPivot(const Scope& scope, const Rows& original, const ast::Pivot& pivot);
Rows ApplyUnpivot(const Scope& scope, const Rows& input, const ast::Unpivot& unpivot);
Rows ApplyMatchRecognize(const Scope& scope, const Rows& input, const ast::MatchRecognize& match);

// In a pipe, `piped` is the first argument.
Rows AnalyzeTableCall(const Scope& scope, const ast::TableCall& call, const Rows* piped = nullptr);
// A subquery or TABLE name.
Rows AnalyzeTableArgument(const Scope& scope, const ast::Expr& argument);
// A user's table function; absent if there is none with the call's name.
std::optional<Rows> AnalyzeTableRoutineCall(const Scope& scope, const ast::TableCall& call,
                                            const Rows* piped);

struct SetInput {
  Rows rows;
  Position position;
};
Rows Combine(const Scope& scope, const ast::SetOperator& op, std::vector<SetInput> inputs);
// Reorders each input's outputs so that they pair up by position.
void AlignColumns(const ast::SetOperator& op, std::vector<SetInput>& inputs);

}  // namespace dremlin::sql

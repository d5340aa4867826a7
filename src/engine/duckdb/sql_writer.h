// Writes the SQL of one plan. Column n is named cn, at every level.
#pragma once

#include <string>

#include "engine/duckdb/bindings.h"
#include "engine/duckdb/lowering.h"
#include "engine/duckdb/semi_joins.h"
#include "sql/plan/build.h"
#include "sql/plan/properties.h"

namespace dremlin::engine {

namespace plan = sql::plan;

class SqlWriter {
 public:
  SqlWriter(Bindings& bindings, const Lowering::ScanSql& scan_sql)
      : bindings_(bindings), scan_sql_(scan_sql) {}

  // The columns are named o0, o1 and so on.
  std::string Select(const plan::Query& query);
  std::string Constant(const Value& value);

 private:
  // A SELECT that later relations add clauses to, for as long as SQL's order of clauses allows.
  struct Block {
    enum Stage { kFrom, kWhere, kComputed, kSorted, kLimited };

    Stage stage = kFrom;
    std::string with;
    std::string from;  // Empty for one row without columns.
    bool is_join = false;
    std::vector<std::string> conditions;
    std::map<int, std::string> computed;
    bool is_grouped = false;  // The computed columns are then all that it has.
    bool is_row_wise = true;  // False once it has an UNNEST or aggregates.
    std::string tail;         // GROUP BY, ORDER BY and LIMIT.
  };

  // How hard the engine finds it to plan a relation.
  struct Effort {
    int chain = 0;     // Weighs the longest chain of steps that filters are moved through.
    size_t scans = 0;  // Of named queries, if each were written out in full.

    void Add(const Effort& beside) {
      chain = std::max(chain, beside.chain);
      scans += beside.scans;
    }
  };

  // Steps that are computed apart, in sql_steps.cc.
  Block BlockOf(const plan::RelationPtr& relation);
  Block Lower(const plan::With& with, const plan::Relation& relation);
  Block Lower(const plan::NamedQueryScan& scan, const plan::Relation& relation);
  Block Enclosed(Block block, const std::vector<std::string>& entries, bool recursive);
  // Adds a step to the chain. True if the step should now be set apart, and can be.
  bool EndsChain(const plan::RelationPtr& relation, int weight);
  // Gives the item of a FROM clause that reads its rows.
  std::string SetApart(const std::string& select);
  std::string SelectOfSubquery(const plan::Subquery& subquery);

  // Relations, in sql_relations.cc.
  Block Lower(const plan::Scan& scan, const plan::Relation& relation);
  Block Lower(const plan::Values& values, const plan::Relation& relation);
  Block Lower(const plan::Project& project, const plan::Relation& relation);
  Block Lower(const plan::Filter& filter, const plan::Relation& relation);
  Block Lower(const plan::Join& join, const plan::Relation& relation);
  Block Lower(const plan::Unnest& unnest, const plan::Relation& relation);
  Block Lower(const plan::Sort& sort, const plan::Relation& relation);
  Block Lower(const plan::Limit& limit, const plan::Relation& relation);
  Block Lower(const plan::UnionAll& all, const plan::Relation& relation);
  Block Table(const std::string& source, const std::vector<plan::Column>& columns);
  Block RowsBlock(std::shared_ptr<const RowSource> rows, std::vector<size_t> indexes,
                  const std::vector<plan::Column>& columns);
  std::string ComputedSql(const plan::Computed& computed);
  std::string UnionSql(const plan::UnionAll& all, const plan::Relation& relation);
  static std::string Render(const Block& block, const std::string& select_list);
  static std::string RenderAll(const Block& block);
  std::string Select(const plan::RelationPtr& relation, const std::vector<plan::Column>& columns);
  Block Wrap(Block block);
  // A block whose columns can all be named, and that is no further than `stage`.
  Block Settled(const plan::RelationPtr& relation, Block::Stage stage = Block::kWhere);
  plan::RelationPtr WithSharedJsonWalks(const plan::Relation& relation);
  // `apply` gives the rows that meet the rest of the condition.
  plan::RelationPtr WithRandomPartLast(
      const plan::ExprPtr& condition, const std::function<plan::RelationPtr(plan::ExprPtr)>& apply);
  std::string SemiJoinSql(const SemiJoin& join);
  plan::Column TemporaryColumn(const Type& type) { return {--last_temporary_, type}; }

  // Aggregates and windows, in sql_aggregates.cc.
  Block Lower(const plan::Aggregate& aggregate, const plan::Relation& relation);
  Block Lower(const plan::Window& window, const plan::Relation& relation);
  plan::Relation WithLocalOperands(const plan::Relation& relation);
  std::string AggregateSql(const plan::AggregateCall& call, const Type& type, bool ignore_nulls,
                           const std::string& over);
  std::string TotalOfSubquerySql(const plan::Aggregate::Output& total);
  std::string ElementsAggregateSql(const plan::Expr& call);
  std::string WindowSql(const plan::Window::Output& function);
  std::string OrderedValueSql(const plan::ExprPtr& value);
  std::string JointKeySql(const std::vector<plan::SortKey>& keys);
  std::string SortKeysSql(const std::vector<plan::SortKey>& keys, bool widens = false);

  // Expressions, in sql_expressions.cc.
  std::string Sql(const plan::ExprPtr& expr);
  // What a condition decides. For both kBranch and kRows, FALSE and NULL mean the same. In one of
  // kRows, the engine looks for keys to join and filter by.
  enum class Decides { kValue, kBranch, kRows };
  std::string ConditionSql(const plan::ExprPtr& expr, Decides decides = Decides::kBranch);
  std::vector<std::string> SqlOfAll(const plan::Exprs& exprs);
  std::string CallSql(const plan::Expr& call);
  std::string KernelSql(CallSite site, const plan::Exprs& operands);
  std::string NegationSql(const plan::ExprPtr& denied);
  std::string OperatorSql(const plan::Expr& expr, plan::Operator op);
  std::string ComparisonSql(const plan::Expr& expr, Decides decides);
  std::string ChainSql(const plan::Expr& call);
  std::string ConnectiveSql(const plan::Expr& expr);
  std::string CoalesceSql(const plan::Exprs& operands);
  std::string InSql(const plan::Expr& expr);
  std::string InLambda(const std::function<std::string()>& write_body);
  std::string LetSql(const plan::Expr& expr, const plan::Column& column);
  std::string ForEachSql(const plan::Expr& expr, const plan::ForEach& each);
  std::string SubquerySql(const plan::Expr& expr, const plan::Subquery& subquery);

  Bindings& bindings_;
  const Lowering::ScanSql& scan_sql_;
  int tables_ = 0;
  int last_temporary_ = 0;
  int subquery_depth_ = 0;
  int correlation_depth_ = 0;
  int subqueries_ = 0;
  int lambda_depth_ = 0;
  int block_depth_ = 0;
  Effort effort_;  // Of the inputs so far of the relation that is being written.
  std::unordered_map<int, Effort> named_efforts_;
  // The entries of the innermost WITH. Null in a recursive query, whose steps must stay in it.
  std::vector<std::string>* with_entries_ = nullptr;
  // How large each computed column is with the columns that it uses written out.
  std::unordered_map<int, size_t> written_out_sizes_;
  // The columns that a filter above tests.
  plan::ColumnIds tested_;
  bool has_other_tests_of_scan_ = false;  // While one of several conditions on a scan is written.
  std::unordered_map<int, const plan::With::Entry*> named_queries_;
};

std::string ColumnName(int id);
// The same value, which the engine neither moves nor merges with another.
std::string Opaque(const std::string& sql);
// For a query that the engine would plan for hours, with no way to interrupt it.
Error TooComplex();
// A function's spelling with its arguments in place of $1, $2 and $*.
std::string Spell(std::string_view spelling, const std::vector<std::string>& arguments);
// The value as the type that the plan gives it, which DuckDB's own functions may not return: on a
// constant NULL they give a NULL of no type.
std::string Typed(const std::string& sql, const Type& type);

}  // namespace dremlin::engine

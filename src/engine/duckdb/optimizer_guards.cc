// Keeps DuckDB 1.5.1's optimizer from the steps that give wrong answers. The cases are in
// tests/sql/query/engine_passes.test.
#include <duckdb/execution/operator/join/join_filter_pushdown.hpp>
#include <duckdb/main/config.hpp>
#include <duckdb/optimizer/join_filter_pushdown_optimizer.hpp>
#include <duckdb/planner/expression/bound_columnref_expression.hpp>
#include <duckdb/planner/expression/bound_constant_expression.hpp>
#include <duckdb/planner/operator/logical_comparison_join.hpp>
#include <duckdb/planner/operator/logical_get.hpp>
#include <duckdb/planner/operator/logical_set_operation.hpp>
#include <duckdb/planner/operator/logical_top_n.hpp>
#include <duckdb/storage/table/row_group_reorderer.hpp>

#include "engine/duckdb/optimizer_hooks.h"

namespace dremlin::engine {
namespace {

using duckdb::LogicalOperator;
using enum duckdb::LogicalOperatorType;

// Whether the scans that a filter made at run time can reach pass each row straight on, whatever
// the other rows are. Otherwise a row that the filter drops would change others, or the scan would
// not wait for the filter, and see it half made.
bool PassesRowsStraightOn(const LogicalOperator& plan) {
  switch (plan.type) {
    case LOGICAL_LIMIT:
    case LOGICAL_TOP_N:
    case LOGICAL_ORDER_BY:
    case LOGICAL_DISTINCT:
    case LOGICAL_AGGREGATE_AND_GROUP_BY:
    case LOGICAL_EXCEPT:
    case LOGICAL_INTERSECT:
      return false;
    case LOGICAL_UNION:
      return plan.Cast<duckdb::LogicalSetOperation>().setop_all &&
             std::ranges::all_of(plan.children,
                                 [](const auto& child) { return PassesRowsStraightOn(*child); });
    case LOGICAL_COMPARISON_JOIN: {
      const auto& join = plan.Cast<duckdb::LogicalComparisonJoin>();
      duckdb::idx_t ranges = 0;
      return join.HasEquality(ranges) && !duckdb::IsRightOuterJoin(join.join_type) &&
             PassesRowsStraightOn(*plan.children[0]);
    }
    case LOGICAL_FILTER:
    case LOGICAL_PROJECTION:
    case LOGICAL_UNNEST:
    case LOGICAL_CROSS_PRODUCT:
      return PassesRowsStraightOn(*plan.children[0]);
    default:
      return true;
  }
}

// The filter of a top N then soon excludes all other row groups.
void ScanLikeliestRowsFirst(duckdb::LogicalTopN& top) {
  const duckdb::BoundOrderByNode& key = top.orders[0];
  if (key.expression->type != duckdb::ExpressionType::BOUND_COLUMN_REF ||
      !(key.expression->return_type.IsNumeric() || key.expression->return_type.IsTemporal())) {
    return;
  }
  duckdb::vector<duckdb::PushdownFilterTarget> scans;
  duckdb::JoinFilterPushdownOptimizer::GetPushdownFilterTargets(
      *top.children[0], {{key.expression->Cast<duckdb::BoundColumnRefExpression>().binding}},
      scans);
  for (const auto& [scan, columns] : scans) {
    const auto& column = scan.GetColumnIds()[columns[0].probe_column_index.column_index];
    duckdb::StorageIndex stored;
    if (scan.function.set_scan_order == nullptr || !scan.TryGetStorageIndex(column, stored))
      continue;
    scan.SetScanOrder(duckdb::make_uniq<duckdb::RowGroupOrderOptions>(
        stored,
        key.type == duckdb::OrderType::ASCENDING ? duckdb::OrderByStatistics::MIN
                                                 : duckdb::OrderByStatistics::MAX,
        key.type, key.null_order, duckdb::OrderByColumnType::NUMERIC));
  }
}

bool ReadsWholeTable(const LogicalOperator& plan) {
  return plan.type == LOGICAL_PROJECTION ? ReadsWholeTable(*plan.children[0])
                                         : plan.type == LOGICAL_GET;
}

}  // namespace

void DisableFaultyPasses(duckdb::DBConfig& config) {
  using enum duckdb::OptimizerType;
  config.options.disabled_optimizers = {TOP_N_WINDOW_ELIMINATION, WINDOW_SELF_JOIN,
                                        ROW_GROUP_PRUNER, COMMON_SUBPLAN, JOIN_ELIMINATION};
}

// The engine answers MIN and MAX from the statistics of row groups, and fails if WHERE leaves none.
// It does not try once a call has a filter of its own.
void GuardExtremes(duckdb::LogicalAggregate& aggregate) {
  if (!aggregate.groups.empty() || ReadsWholeTable(*aggregate.children[0])) return;
  for (auto& expression : aggregate.expressions) {
    auto& call = expression->Cast<duckdb::BoundAggregateExpression>();
    if (call.function.name != "min" && call.function.name != "max") continue;
    if (!call.filter)
      call.filter =
          duckdb::make_uniq<duckdb::BoundConstantExpression>(duckdb::Value::BOOLEAN(true));
    return;
  }
}

void GuardRuntimeFilters(LogicalOperator& plan) {
  if (plan.type == LOGICAL_COMPARISON_JOIN) {
    const auto& filters = plan.Cast<duckdb::LogicalComparisonJoin>().filter_pushdown;
    if (filters && !PassesRowsStraightOn(*plan.children[0])) filters->probe_info.clear();
  } else if (plan.type == LOGICAL_TOP_N) {
    auto& top = plan.Cast<duckdb::LogicalTopN>();
    if (!PassesRowsStraightOn(*plan.children[0])) top.dynamic_filter = nullptr;
    if (top.dynamic_filter) ScanLikeliestRowsFirst(top);
  }
}

}  // namespace dremlin::engine

#include "engine/duckdb/optimizer_hooks.h"

#include <duckdb/main/config.hpp>
#include <duckdb/optimizer/optimizer_extension.hpp>
#include <duckdb/planner/expression/bound_window_expression.hpp>

namespace dremlin::engine {
namespace {

using duckdb::BoundAggregateExpression;
using duckdb::LogicalOperatorType;
using Plan = duckdb::unique_ptr<duckdb::LogicalOperator>;

void BeforeOptimizing(duckdb::OptimizerExtensionInput& input, Plan& plan) {
  for (Plan& child : plan->children) BeforeOptimizing(input, child);
  if (plan->type != LogicalOperatorType::LOGICAL_AGGREGATE_AND_GROUP_BY) return;
  for (auto& call : plan->expressions) OfferBitmap(call->Cast<BoundAggregateExpression>());
  GuardExtremes(plan->Cast<duckdb::LogicalAggregate>());
}

void AfterOptimizing(duckdb::OptimizerExtensionInput& input, Plan& plan) {
  for (Plan& child : plan->children) AfterOptimizing(input, child);
  GuardRuntimeFilters(*plan);
  if (plan->type == LogicalOperatorType::LOGICAL_AGGREGATE_AND_GROUP_BY) {
    ChooseGrouping(input.context, plan->Cast<duckdb::LogicalAggregate>());
  }
  for (auto& expression : plan->expressions) {
    if (expression->GetExpressionType() == duckdb::ExpressionType::BOUND_AGGREGATE) {
      auto& call = expression->Cast<BoundAggregateExpression>();
      KeepSignsOfZeros(call.function, call.bind_info, call.children);
    } else if (expression->GetExpressionType() == duckdb::ExpressionType::WINDOW_AGGREGATE) {
      auto& call = expression->Cast<duckdb::BoundWindowExpression>();
      KeepSignsOfZeros(*call.aggregate, call.bind_info, call.children);
    }
  }
}

}  // namespace

void InstallOptimizerHooks(duckdb::DatabaseInstance& database) {
  duckdb::DBConfig& config = duckdb::DBConfig::GetConfig(database);
  DisableFaultyPasses(config);
  config.SetOptionByName("perfect_ht_threshold", duckdb::Value::UBIGINT(kMaxDirectGroupingBits));
  duckdb::OptimizerExtension::Register(
      config, {.optimize_function = AfterOptimizing, .pre_optimize_function = BeforeOptimizing});
}

}  // namespace dremlin::engine

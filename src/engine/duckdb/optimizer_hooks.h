// Dremlin's own steps in DuckDB's optimizer, where it knows the statistics and the final plan.
#pragma once

#include <duckdb/planner/expression/bound_aggregate_expression.hpp>
#include <duckdb/planner/operator/logical_aggregate.hpp>

namespace dremlin::engine {

void InstallOptimizerHooks(duckdb::DatabaseInstance& database);

// These keep the optimizer from wrong answers. The second runs before it, and the third after.
void DisableFaultyPasses(duckdb::DBConfig& config);
void GuardExtremes(duckdb::LogicalAggregate& aggregate);
void GuardRuntimeFilters(duckdb::LogicalOperator& plan);

// Lets a COUNT(DISTINCT) use a bitmap, should its integers or dates prove to have a narrow range.
void OfferBitmap(duckdb::BoundAggregateExpression& call);

// Groups by indexing an array with the keys, where their range is small beside the number of rows.
inline constexpr size_t kMaxDirectGroupingBits = 21;
void ChooseGrouping(duckdb::ClientContext& context, duckdb::LogicalAggregate& aggregate);

// Keeps a function that picks one of its rows' values from turning -0.0 into 0.0.
void KeepSignsOfZeros(duckdb::AggregateFunction& function,
                      duckdb::unique_ptr<duckdb::FunctionData>& data,
                      const duckdb::vector<duckdb::unique_ptr<duckdb::Expression>>& arguments);

}  // namespace dremlin::engine

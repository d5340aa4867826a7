// The rows that the aggregates of one SELECT read.
#include "sql/legacy/query.h"
#include "sql/legacy/repetition.h"

namespace dremlin::sql::legacy {
namespace {

using Calls = std::map<Chain, std::vector<plan::AggregateCall*>>;

// Each row becomes one copy for each chain. Only that chain is flattened in it, and only that
// chain's aggregates read it.
void FlattenSideBySide(const Scope& scope, Records& input, const Calls& calls) {
  const plan::Column copy = scope.columns().New(kInt64);
  Exprs numbers;
  std::map<int, Exprs> wanted;
  for (const auto& [chain, readers] : calls) {
    numbers.push_back(plan::Int64(std::ssize(numbers)));
    const ExprPtr is_own = plan::Compare(plan::Operator::kEqual, plan::Ref(copy), numbers.back());
    for (const int id : chain) wanted[id].push_back(is_own);
    for (plan::AggregateCall* call : readers) {
      call->filter = call->filter ? plan::And({is_own, call->filter}) : is_own;
    }
  }
  input.relation = plan::Over({input.relation}, plan::Unnest{plan::ArrayOf(kInt64, numbers), copy});
  for (const auto& [id, conditions] : wanted) Flatten(input, id, plan::Or(conditions));
}

}  // namespace

void FlattenForAggregates(const Scope& scope, Records& input, Pending& pending,
                          const ExprPtr& counted) {
  Calls calls;
  bool needs_order = false;
  for (auto& [column, call] : pending.aggregates.calls) {
    plan::ColumnIds used;
    plan::ForEachExpr(call, [&](const ExprPtr& part) { used.merge(plan::FreeColumns(part)); });
    needs_order |= used.erase(pending.input_order.id) > 0;
    calls[ChainOf(input, used.empty() ? Exprs{counted} : call.arguments)].push_back(&call);
  }
  if (calls.size() == 1) Flatten(input, calls.begin()->first);
  if (calls.size() > 1) FlattenSideBySide(scope, input, calls);
  if (needs_order) NumberRows(input, pending.input_order);
}

}  // namespace dremlin::sql::legacy

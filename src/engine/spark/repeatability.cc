#include "engine/spark/repeatability.h"

#include "sql/plan/table_reads.h"
#include "sql/plan/traversal.h"

namespace dremlin::spark {
namespace {

using namespace sql::plan;

bool IgnoresOrder(const AggregateCall& call) {
  constexpr auto kAlways = std::to_array<std::string_view>(
      {"$COUNT_STAR", "COUNT", "COUNTIF", "MIN", "MAX", "LOGICAL_AND", "LOGICAL_OR", "BIT_AND",
       "BIT_OR", "BIT_XOR", "RANK", "DENSE_RANK", "PERCENT_RANK", "CUME_DIST"});
  const std::string& name = call.signature->function->name();
  if (name == "SUM" || name == "AVG") return !call.arguments[0]->type.is(kFloat64);
  return std::ranges::count(kAlways, name) > 0;
}

bool IgnoresOrder(const Window::Output& function) {
  const std::optional<Frame>& frame = function.frame;
  const bool keeps_peers_together = !frame || frame->is_range ||
                                    (frame->start.kind == FrameBound::kUnboundedPreceding &&
                                     frame->end.kind == FrameBound::kUnboundedFollowing);
  return keeps_peers_together && IgnoresOrder(function.call);
}

bool IgnoresOrder(const Relation& relation) {
  if (const auto* limit = relation.As<Limit>()) {
    return limit->count == kBarrierLimit && limit->offset == 0;
  }
  if (const auto* aggregate = relation.As<Aggregate>()) {
    return std::ranges::all_of(aggregate->aggregates,
                               [](const auto& output) { return IgnoresOrder(output.call); });
  }
  const auto* window = relation.As<Window>();
  return window == nullptr || std::ranges::all_of(window->functions, [](const auto& function) {
           return IgnoresOrder(function);
         });
}

bool HasSameSubqueries(const ExprPtr& expr) {
  const auto* subquery = expr->As<Subquery>();
  return (subquery == nullptr || GivesSameRowsEachTime(subquery->relation)) &&
         std::ranges::all_of(expr->operands, HasSameSubqueries);
}

}  // namespace

bool GivesSameRowsEachTime(const RelationPtr& relation) {
  bool is_same = IgnoresOrder(*relation);
  ForEachExpr(*relation,
              [&](const ExprPtr& expr) { is_same = is_same && HasSameSubqueries(expr); });
  return is_same && std::ranges::all_of(relation->inputs, GivesSameRowsEachTime);
}

}  // namespace dremlin::spark

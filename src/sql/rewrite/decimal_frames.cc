// RANGE frames over decimals, as frames over ranks. Each row's key and the two ends of its frame
// are ranked together, and the differences of those ranks are the row's offsets.
#include "sql/rewrite/passes.h"

namespace dremlin::sql {
namespace {

using namespace plan;

bool HasDecimalOffset(const Window::Output& function) {
  if (!function.frame || !function.frame->is_range) return false;
  const ExprPtr& offset =
      function.frame->start.offset ? function.frame->start.offset : function.frame->end.offset;
  return offset && (offset->type.is(kNumeric) || offset->type.is(kBigNumeric));
}

// NULL past the type's range.
ExprPtr FrameEnd(const SortKey& key, const FrameBound& bound) {
  if (!bound.offset) return Null(key.value->type);
  const bool subtracts = (bound.kind == FrameBound::kPreceding) != key.descending;
  const Exprs operands{key.value, bound.offset};
  return Make(key.value->type,
              Call{&SignatureFor(subtracts ? "$SUBTRACT" : "$ADD", operands), true}, operands);
}

RelationPtr OverRanks(RelationPtr relation, Window::Output function, ColumnFactory& columns) {
  const auto add_window = [&](AggregateCall call, Exprs partition_by,
                              std::vector<SortKey> order_by) {
    const Column column = columns.New(kInt64);
    relation = Over(
        {relation},
        Window{{{column, std::move(call), false, std::move(partition_by), std::move(order_by)}}});
    return Ref(column);
  };
  SortKey& key = function.order_by[0];
  const std::array bounds{&function.frame->start, &function.frame->end};
  const ExprPtr row = add_window(BuiltinAggregate("ROW_NUMBER", {}), {}, {});
  const Column point = columns.New(key.value->type);
  const Column role = columns.New(kInt64);
  relation = Over(
      {relation},
      Unnest{ArrayOf(point.type, {FrameEnd(key, *bounds[0]), FrameEnd(key, *bounds[1]), key.value}),
             point, role});
  const ExprPtr any_rank =
      add_window(BuiltinAggregate("DENSE_RANK", {}), function.partition_by, {{Ref(point)}});
  const ExprPtr rank = If(IsNull(Ref(point)), Null(kInt64), any_rank);
  const auto has_role = [&](int64_t wanted) {
    return Compare(Operator::kEqual, Ref(role), Int64(wanted));
  };
  for (const size_t i : {0, 1}) {
    if (!bounds[i]->offset) continue;
    const ExprPtr end =
        add_window(BuiltinAggregate("MAX", {If(has_role(i), rank, Null(kInt64))}), {row}, {});
    constexpr int64_t kPastAllRanks = int64_t{1} << 60;
    bounds[i]->offset =
        Coalesce({Builtin("ABS", {Builtin("$SUBTRACT", {rank, end})}), Int64(kPastAllRanks)});
  }
  key.value = rank;
  return Over({Where(relation, has_role(2))}, Window{{std::move(function)}});
}

}  // namespace

RelationPtr RankDecimalFrames(const Relation& window, ColumnFactory& columns) {
  if (std::ranges::none_of(window.As<Window>()->functions, HasDecimalOffset)) return nullptr;
  RelationPtr relation = window.inputs[0];
  for (const Window::Output& function : window.As<Window>()->functions) {
    relation = HasDecimalOffset(function) ? OverRanks(relation, function, columns)
                                          : Over({relation}, Window{{function}});
  }
  return relation;
}

}  // namespace dremlin::sql

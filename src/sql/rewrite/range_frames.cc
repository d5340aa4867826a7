// RANGE frames with offsets as ROWS frames. Each row's key and the two ends of its frame are sorted
// together, and counting the keys between them gives the row's offsets.
#include "sql/rewrite/passes.h"

namespace dremlin::sql {
namespace {

using namespace plan;

bool NeedsRewrite(const Window::Output& function) {
  const std::optional<Frame>& frame = function.frame;
  return frame && frame->is_range && (frame->start.offset || frame->end.offset) &&
         !function.order_by[0].value->type.is(kInt64);
}

// A STRUCT of the value at which the frame starts or ends, and -1 or 1 if that lies before or after
// all values of its type.
ExprPtr FrameEnd(const SortKey& key, const FrameBound& bound) {
  if (!bound.offset) return StructOf({key.value, Int64(0)});
  const bool precedes = bound.kind == FrameBound::kPreceding;
  const bool subtracts = precedes != key.descending;
  const Exprs operands{key.value, bound.offset};
  const Type& type = key.value->type;
  ExprPtr end =
      Make(type, Call{&SignatureFor(subtracts ? "$SUBTRACT" : "$ADD", operands), true}, operands);
  const ExprPtr overflows = And({IsNull(end), IsNotNull(key.value)});
  if (!type.is(kFloat64)) return StructOf({end, If(overflows, Int64(precedes ? -1 : 1), Int64(0))});
  if (std::isinf(bound.offset->As<Value>()->As<double>())) {
    const ExprPtr complaint =
        Constant(Value::String("An infinite RANGE offset cannot cancel an infinite key"));
    end = If(And({Builtin("IS_NAN", {end}), Builtin("IS_INF", {key.value})}),
             Builtin("ERROR", {complaint}, type), end);
  }
  const double largest = std::numeric_limits<double>::max();
  return StructOf(
      {If(overflows, Constant(Value::Float64(subtracts ? -largest : largest)), end), Int64(0)});
}

RelationPtr OverRows(RelationPtr relation, Window::Output function, ColumnFactory& columns) {
  const auto add_window = [&](std::string_view name, Exprs arguments, Exprs partition_by,
                              std::vector<SortKey> order_by) {
    const Column column = columns.New(kInt64);
    relation = Over({relation}, Window{{{column, BuiltinAggregate(name, std::move(arguments)),
                                         false, std::move(partition_by), std::move(order_by)}}});
    return Ref(column);
  };
  Projection once(columns);
  SortKey key = function.order_by[0];
  key.value = Ref(once.Add(key.value));
  relation = once.Over(relation);
  Frame& frame = *function.frame;
  const ExprPtr row = add_window("ROW_NUMBER", {}, {}, {});

  enum Role : int64_t { kStart, kKey, kEnd };
  const Exprs points{FrameEnd(key, frame.start), FrameEnd(key, {}), FrameEnd(key, frame.end)};
  const Column point = columns.New(points[0]->type);
  const Column role = columns.New(kInt64);
  relation = Over({relation}, Unnest{ArrayOf(point.type, points), point, role});
  const auto is = [&](Role wanted) { return Compare(Operator::kEqual, Ref(role), Int64(wanted)); };
  const ExprPtr place = add_window("COUNTIF", {is(kKey)}, function.partition_by,
                                   {{IsNull(key.value), key.nulls_first},
                                    {Field(Ref(point), 1)},
                                    {Field(Ref(point), 0), key.descending},
                                    {Ref(role)},
                                    {row}});
  const auto place_of = [&](Role end) {
    return add_window("MAX", {If(is(end), place, Null(kInt64))}, {row}, {});
  };
  if (frame.start.kind != FrameBound::kUnboundedPreceding) {
    frame.start = {FrameBound::kPreceding,
                   Builtin("$SUBTRACT", {place, Builtin("$ADD", {place_of(kStart), Int64(1)})})};
  }
  if (frame.end.kind != FrameBound::kUnboundedFollowing) {
    frame.end = {FrameBound::kFollowing, Builtin("$SUBTRACT", {place_of(kEnd), place})};
  }
  frame.is_range = false;
  function.order_by = {{place}};
  return Over({Where(relation, is(kKey))}, Window{{std::move(function)}});
}

}  // namespace

RelationPtr CountRangeFrames(const Relation& window, ColumnFactory& columns) {
  if (std::ranges::none_of(window.As<Window>()->functions, NeedsRewrite)) return nullptr;
  RelationPtr relation = window.inputs[0];
  for (const Window::Output& function : window.As<Window>()->functions) {
    relation = NeedsRewrite(function) ? OverRows(relation, function, columns)
                                      : Over({relation}, Window{{function}});
  }
  return relation;
}

}  // namespace dremlin::sql

#include "sql/analysis/windows.h"

#include "base/ascii.h"
#include "functions/operators/comparison.h"
#include "functions/signature_text.h"
#include "sql/analysis/aggregates.h"
#include "sql/analysis/calls.h"
#include "sql/analysis/coercion.h"
#include "sql/analysis/comparison_keys.h"
#include "sql/analysis/expression.h"

namespace dremlin::sql {
namespace {

using namespace functions;
using plan::FrameBound;

FrameBound AnalyzeBound(const Scope& scope, const ast::FrameBound& written, const Type& type) {
  FrameBound bound{static_cast<FrameBound::Kind>(written.kind)};
  if (!written.offset) return bound;
  const Value zero = *Coerce(scope, {plan::Int64(0)}, type)->As<Value>();
  const Value offset =
      AnalyzeConstant(scope, *written.offset, type, "Window framing expression").value_or(zero);
  if (functions::LessOrEqual(zero.cell(), offset.cell()) != true) {
    throw error::At(written.offset->position,
                    "Window frame offset for PRECEDING or FOLLOWING must be non-negative");
  }
  bound.offset = plan::Constant(offset);
  return bound;
}

void CheckWindow(const Function& function, const ast::Call& call, const ast::Window& window) {
  const Position position = call.name.position();
  const std::string name = DisplayName(function);
  if (window.order_by.empty() && function.has(kNeedsWindowOrder)) {
    throw error::At(position, "Window ORDER BY is required for analytic function {}", name);
  }
  if (!window.order_by.empty() && (function.has(kNoWindowOrder) || call.distinct)) {
    throw error::At(position, "Window ORDER BY is not allowed {}",
                    call.distinct ? "if DISTINCT is specified" : "for analytic function " + name);
  }
  if (window.frame && function.has(kNoWindowFrame)) {
    throw error::At(window.frame->position,
                    "Window framing clause is not allowed for analytic function {}", name);
  }
  if (call.distinct && window.frame &&
      (window.frame->start.kind != ast::BoundKind::kUnboundedPreceding ||
       window.frame->end.kind != ast::BoundKind::kUnboundedFollowing)) {
    throw error::At(window.frame->position,
                    "If DISTINCT is specified, the window frame must be UNBOUNDED at both ends");
  }
}

plan::Window::Output AnalyzeWindow(const Scope& scope, const ast::Window& window) {
  plan::Window::Output result;
  for (const ast::ExprPtr& key : window.partition_by) {
    result.partition_by.push_back(PartitionKeyOf(scope, Analyze(scope, *key)));
  }
  std::vector<Type> order_types;
  for (const ast::OrderItem& item : window.order_by) {
    const Typed key = Analyze(scope, *item.expr);
    order_types.push_back(key.type());
    result.order_by.push_back(SortKeyOf(scope, key, item));
  }
  if (window.frame) result.frame = AnalyzeFrame(scope, *window.frame, order_types);
  return result;
}

// Engines tell values apart only by the values themselves, so the call gets one row for each key.
void KeepDistinctKeys(const Scope& scope, plan::Window::Output& function) {
  plan::AggregateCall& call = function.call;
  Exprs keys = function.partition_by;
  keys.push_back(KeyOf(scope, call.arguments[0]));
  const ExprPtr is_first = scope.windows->IsFirstRow(scope, std::move(keys));
  call.filter = call.filter ? plan::And({call.filter, is_first}) : is_first;
  call.distinct = false;
}

bool AreSame(const FrameBound& a, const FrameBound& b) {
  return a.kind == b.kind && plan::AreSame(a.offset, b.offset);
}

bool AreSame(const plan::Window::Output& a, const plan::Window::Output& b) {
  const bool same_frame = a.frame && b.frame ? a.frame->is_range == b.frame->is_range &&
                                                   AreSame(a.frame->start, b.frame->start) &&
                                                   AreSame(a.frame->end, b.frame->end)
                                             : !a.frame && !b.frame;
  return same_frame && a.ignore_nulls == b.ignore_nulls && plan::AreSame(a.call, b.call) &&
         plan::AreSame(a.order_by, b.order_by) &&
         std::ranges::equal(a.partition_by, b.partition_by,
                            [](auto& x, auto& y) { return plan::AreSame(x, y); });
}

}  // namespace

Windows::Windows(const std::vector<ast::NamedWindow>& named) {
  for (const auto& [name, window] : named) {
    for (const ast::NamedWindow& earlier : named_) {
      if (EqualsIgnoreCase(earlier.name.name, name.name)) {
        throw error::At(name.position, "Duplicate window alias {}", name.name);
      }
    }
    named_.push_back({name, Expand(window)});
  }
}

ast::Window Windows::Expand(const ast::Window& window) const {
  if (!window.base) return window;
  const Position position = window.base.position;
  const auto base = std::ranges::find_if(named_, [&](const ast::NamedWindow& named) {
    return EqualsIgnoreCase(named.name.name, window.base.name);
  });
  if (base == named_.end())
    throw error::At(position, "Unrecognized window alias {}", window.base.name);
  ast::Window result = base->window;
  if (!window.partition_by.empty()) {
    throw error::At(position,
                    "If a window references a named window, it cannot have a PARTITION BY");
  }
  if (!window.order_by.empty() && (!result.order_by.empty() || result.frame)) {
    throw error::At(position,
                    "A window cannot have an ORDER BY if the window that it references has an "
                    "ORDER BY or a frame");
  }
  if (window.frame && result.frame) {
    throw error::At(position,
                    "A window cannot have a frame if the window that it references has one");
  }
  if (!window.order_by.empty()) result.order_by = window.order_by;
  if (window.frame) result.frame = window.frame;
  return result;
}

ExprPtr Windows::Add(const Scope& scope, plan::Window::Output function, const Type& type) {
  for (const plan::Window::Output& known : functions_) {
    if (AreSame(known, function)) return plan::Ref(known.column);
  }
  function.column = scope.columns().New(type);
  return plan::Ref(functions_.emplace_back(std::move(function)).column);
}

ExprPtr Windows::IsFirstRow(const Scope& scope, Exprs partition_by) {
  row_numbers_.push_back({.column = scope.columns().New(kInt64),
                          .call = plan::BuiltinAggregate("ROW_NUMBER", {}),
                          .partition_by = std::move(partition_by)});
  return plan::Compare(plan::Operator::kEqual, plan::Ref(row_numbers_.back().column),
                       plan::Int64(1));
}

plan::ColumnIds Windows::Columns() const {
  plan::ColumnIds ids;
  for (const plan::Window::Output& function : functions_) ids.insert(function.column.id);
  return ids;
}

RelationPtr Windows::Build(const RelationPtr& input,
                           const std::function<void(ExprPtr&)>& adjust) const {
  RelationPtr result = input;
  const plan::ColumnIds own = Columns();
  for (const auto* layer : {&row_numbers_, &functions_}) {
    if (layer->empty()) continue;
    plan::Relation relation{plan::Window{*layer}, {result}};
    plan::ForEachExpr(relation, [&](ExprPtr& expr) {
      adjust(expr);
      if (plan::Intersect(plan::FreeColumns(expr), own)) {
        throw error::InvalidQuery(
            "Analytic function cannot be an argument of another analytic function");
      }
    });
    result = std::make_shared<const plan::Relation>(std::move(relation));
  }
  return result;
}

plan::Frame AnalyzeFrame(const Scope& scope, const ast::Frame& frame,
                         const std::vector<Type>& order_types) {
  if (frame.start.kind == ast::BoundKind::kUnboundedFollowing ||
      frame.end.kind == ast::BoundKind::kUnboundedPreceding || frame.start.kind > frame.end.kind) {
    throw error::At(frame.position,
                    "Starting window framing expression cannot follow the ending one");
  }
  const bool has_offset = frame.start.offset || frame.end.offset;
  const bool is_whole = frame.start.kind == ast::BoundKind::kUnboundedPreceding &&
                        frame.end.kind == ast::BoundKind::kUnboundedFollowing;
  if (frame.is_range && !is_whole && order_types.empty()) {
    throw error::At(frame.position,
                    "A RANGE-based window without an ORDER BY clause must be UNBOUNDED");
  }
  if (frame.is_range && has_offset && order_types.size() > 1) {
    throw error::At(frame.position,
                    "A RANGE-based window with OFFSET PRECEDING or OFFSET FOLLOWING boundaries "
                    "must have exactly one ORDER BY key");
  }
  if (frame.is_range && has_offset && !order_types[0].is_number()) {
    throw error::At(frame.position,
                    "ORDER BY key must be numeric in a RANGE-based window with OFFSET PRECEDING or "
                    "OFFSET FOLLOWING boundaries, but has type {}",
                    order_types[0]);
  }
  const Type type = frame.is_range && has_offset ? order_types[0] : kInt64;
  return {frame.is_range, AnalyzeBound(scope, frame.start, type),
          AnalyzeBound(scope, frame.end, type)};
}

ExprPtr PartitionKeyOf(const Scope& scope, const Typed& value) {
  const Type& type = value.type();
  if (!type.SupportsGrouping() || type.Contains(kFloat64)) {
    throw error::At(value.position, "Partitioning by expressions of type {} is not allowed", type);
  }
  return KeyOf(scope, value.expr);
}

Typed AnalyzeWindowCall(const Scope& scope, const Function& function, const ast::Call& call) {
  const Position position = call.name.position();
  if (!call.over) {
    throw error::At(position, "Analytic function {} must have an OVER clause", function.name());
  }
  if (function.kind() == FunctionKind::kScalar || function.has(kNoOver)) {
    throw error::At(position, "Function {} does not support an OVER clause", function.name());
  }
  if (scope.in_aggregate) {
    throw error::At(position, "Analytic functions cannot be arguments to aggregate functions");
  }
  if (scope.windows == nullptr) {
    throw error::At(position, "Analytic function not allowed in {}", scope.clause);
  }
  Scope inner = scope.WithoutVariables();
  inner.windows = nullptr;
  inner.clause = "the arguments or the window of another analytic function";
  const ast::Window window = scope.windows->Expand(*call.over);
  CheckWindow(function, call, window);
  ResolvedCall resolved =
      ResolveCall(scope, function, AnalyzeArguments(inner, function, call), position);
  plan::Window::Output output = AnalyzeWindow(inner, window);

  const auto add = [&](const ResolvedCall& keyed) {
    output.call = {keyed.signature, keyed.operands, call.distinct};
    const bool navigates =
        function.kind() == FunctionKind::kWindow && !keyed.signature->accumulator.add;
    if (navigates) {
      output.ignore_nulls = call.null_handling == ast::NullHandling::kIgnore;
    } else if (IgnoresNulls(function, call)) {
      output.call.filter = plan::IsNotNull(keyed.operands[0]);
    }
    if (call.distinct && !keyed.operands[0]->type.SupportsGrouping()) {
      throw error::At(position,
                      "Analytic functions with DISTINCT cannot be used with arguments of type {}",
                      keyed.operands[0]->type);
    }
    if (call.distinct && NeedsKey(keyed.operands[0]->type)) KeepDistinctKeys(scope, output);
    if (function.name() == "TF_IDF") {
      return plan::Builtin("$TF_IDF",
                           {keyed.operands[0], scope.windows->Add(scope, output, kBytes)});
    }
    return scope.windows->Add(scope, output, keyed.type);
  };
  return {WithComparisonKeys(scope, std::move(resolved), add), position};
}

}  // namespace dremlin::sql

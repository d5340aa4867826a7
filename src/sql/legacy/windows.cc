// Legacy SQL's window functions.
#include "sql/analysis/comparison_keys.h"
#include "sql/legacy/functions.h"

namespace dremlin::sql::legacy {
namespace {

struct Windowed : Form {
  plan::Window::Output window;  // Without its call.
  bool distinct = false;

  ExprPtr Add(std::string_view function, const Exprs& arguments, plan::Window::Output over) const {
    const ResolvedCall resolved =
        Resolve(place.scope(), function, ArgumentsOf(arguments, position), position);
    over.call.signature = resolved.signature;
    over.call.arguments = resolved.operands;
    over.call.distinct = distinct;
    return place.pending->windows.Add(place.scope(), std::move(over), resolved.type);
  }

  plan::Window::Output WholePartition() const { return {.partition_by = window.partition_by}; }
};

using W = const Windowed&;

struct WindowFunction {
  Parameters parameters;
  std::function<ExprPtr(W)> build;
  bool needs_order = false;
  bool takes_frame = false;
};

std::function<ExprPtr(W)> Plain(std::string_view function) {
  return [function](W w) { return w.Add(function, w.operands, w.window); };
}

// Its values are those of ORDER BY. A descending order is the ascending one of their negatives.
std::function<ExprPtr(W)> Percentile(std::string_view function) {
  return [function](W w) {
    const plan::SortKey& key = w.window.order_by[0];
    if (w.window.order_by.size() > 1 ||
        (!key.value->type.is(kInt64) && !key.value->type.is(kFloat64))) {
      throw error::At(w.position, "{} must ORDER BY exactly one number", function);
    }
    const auto directed = [&](const ExprPtr& value) {
      return key.descending ? w.Strict("$LEGACY_SUBTRACT", {plan::Int64(0), value}) : value;
    };
    plan::Window::Output over = w.WholePartition();
    over.call.filter = plan::IsNotNull(key.value);
    return directed(w.Add(function, {directed(key.value), w[0]}, std::move(over)));
  };
}

ExprPtr RatioToReport(W w) {
  return w.Strict("$LEGACY_DIVIDE", {w[0], w.Add("$LEGACY_SUM", {w[0]}, w.WholePartition())});
}

ExprPtr Count(W w) {
  return w.operands.empty() ? w.Add("$COUNT_STAR", {}, w.window) : w.Add("COUNT", {w[0]}, w.window);
}

const WindowFunction* FindWindowFunction(const std::string& name) {
  static const auto kFunctions = [] {
    const Parameters offset{{kChosen, kInt64, kChosen}, 2};
    std::unordered_map<std::string, WindowFunction> all{
        {"ROW_NUMBER", {{}, Plain("ROW_NUMBER")}},
        {"NTILE", {{{kInt64}}, Plain("NTILE")}},
        {"LAG", {offset, Plain("LAG")}},
        {"LEAD", {offset, Plain("LEAD")}},
        {"RATIO_TO_REPORT", {{{kFloat64}}, RatioToReport}},
        {"COUNT", {.parameters = {{kAny}, 1}, .build = Count, .takes_frame = true}},
        {"SUM", {.parameters = {{kNumber}}, .build = Plain("$LEGACY_SUM"), .takes_frame = true}},
    };
    for (const char* function : {"RANK", "DENSE_RANK", "PERCENT_RANK", "CUME_DIST"}) {
      all[function] = {.build = Plain(function), .needs_order = true};
    }
    for (const char* function : {"PERCENTILE_CONT", "PERCENTILE_DISC"}) {
      all[function] = {{{kFloat64}}, Percentile(function), /*needs_order=*/true};
    }
    const auto framed = [&](const Parameters& takes, std::initializer_list<const char*> names) {
      for (const char* function : names) {
        all[function] = {.parameters = takes, .build = Plain(function), .takes_frame = true};
      }
    };
    framed({{kFloat64}}, {"AVG", "STDDEV"});
    framed({{kNative}}, {"MIN", "MAX"});
    framed({{kAny}}, {"FIRST_VALUE", "LAST_VALUE"});
    framed({{kAny, kInt64}}, {"NTH_VALUE"});
    return all;
  }();
  const auto found = kFunctions.find(name);
  return found == kFunctions.end() ? nullptr : &found->second;
}

void CheckPlace(const Place& place, const WindowFunction& function, const Call& call,
                Position position) {
  const auto refuse = [&](bool is_refused, std::string_view complaint) {
    if (is_refused) throw error::At(position, "Window function {} {}", call.function, complaint);
  };
  refuse(!call.over, "must have an OVER clause");
  refuse(place.in_aggregate || place.in_window || place.aggregates_per_record,
         "cannot stand inside an aggregate or another window function");
  refuse(place.pending == nullptr || place.sees_only_outputs,
         fmt::format("is not allowed in the {}", place.clause));
  refuse(function.needs_order && call.over->order_by.empty(), "must have an ORDER BY");
  refuse(!function.takes_frame && call.over->frame, "cannot have ROWS or RANGE");
}

}  // namespace

std::optional<Typed> AnalyzeWindowed(const Place& place, const Call& call, Position position) {
  const WindowFunction* function = FindWindowFunction(call.function);
  if (function == nullptr) return std::nullopt;
  CheckPlace(place, *function, call, position);
  Place inner = place;
  inner.in_window = true;
  inner.outputs = nullptr;
  Windowed windowed{{place, AnalyzeOperands(inner, call, function->parameters, position), position},
                    {},
                    call.distinct};
  Exprs& inputs = place.pending->window_inputs;
  std::ranges::copy(windowed.operands, std::back_inserter(inputs));
  plan::Window::Output& window = windowed.window;
  for (const Expr& key : call.over->partition_by) {
    window.partition_by.push_back(inputs.emplace_back(AnalyzeExpr(inner, key).expr));
  }
  std::vector<Type> order_types;
  for (const auto& [key, descending] : call.over->order_by) {
    const Typed value = AnalyzeExpr(inner, *key);
    window.order_by.push_back(SortKeyOf(place.scope(), value, {.descending = descending}));
    inputs.push_back(value.expr);
    order_types.push_back(value.type());
  }
  if (call.over->frame) window.frame = AnalyzeFrame(place.scope(), *call.over->frame, order_types);
  return Typed{function->build(windowed), position};
}

}  // namespace dremlin::sql::legacy

#include "warehouse/query/bounds_condition.h"

#include "sql/plan/build.h"
#include "sql/plan/properties.h"
#include "types/calendar.h"
#include "types/date_part.h"
#include "types/time_zone.h"

namespace dremlin::warehouse {
namespace {

namespace plan = sql::plan;
using plan::ExprPtr;
using plan::Operator;

ExprPtr Make(Operator op, std::vector<ExprPtr> operands) {
  return std::make_shared<const plan::Expr>(plan::Expr{kBool, op, std::move(operands)});
}

// Null stands for a condition that may always hold.
ExprPtr Combine(Operator op, std::vector<ExprPtr> parts) {
  if (std::erase(parts, nullptr) > 0 && op == Operator::kOr) return nullptr;
  if (parts.size() <= 1) return parts.empty() ? nullptr : parts[0];
  return Make(op, std::move(parts));
}

// Long lists are tested only by their least and greatest element.
constexpr size_t kMaxTestedElements = 200;

bool IsTimeType(const Type& type) {
  return type.is(kDate) || type.is(kDatetime) || type.is(kTimestamp);
}

// The length of its texts, if the format's order is that of the dates.
std::optional<int64_t> SortableLength(const plan::Expr& format) {
  const Value& value = *format.As<Value>();
  if (value.is_null()) return std::nullopt;
  const auto text = value.As<std::string_view>();
  if (text == "%Y%m%d") return 8;
  return text == "%F" || text == "%Y-%m-%d" ? std::optional(10) : std::nullopt;
}

// How a call's result follows one argument while the others are constants: 1 if a later argument
// never gives a lesser result, -1 if never a greater one, and otherwise 0. Civil time goes back
// when summer time ends, and adding months reorders times of day, so those functions are not here.
int Direction(const plan::Expr& call, size_t argument) {
  const std::string& name = call.As<plan::Call>()->signature->function->name();
  const std::vector<ExprPtr>& operands = call.operands;
  const Type& from = operands[argument]->type;
  if (call.As<plan::Call>()->safe || !IsTimeType(from)) return 0;
  if (name.ends_with("_DIFF")) return argument == 0 ? 1 : -1;
  if (name.starts_with("FORMAT_")) return argument == 1 && SortableLength(*operands[0]) ? 1 : 0;
  if (argument != 0) return 0;
  if (name == "$EXTRACT")
    return operands[1]->As<Value>()->As<DatePart>() == DatePart::kYear ? 1 : 0;
  const bool shifts =
      name.ends_with("_ADD") || name.ends_with("_SUB") || name == "$ADD" || name == "$SUBTRACT";
  const bool converts = name == "DATE" || name == "DATETIME" || name == "TIMESTAMP" ||
                        name == "$EXTRACT_DATE" || name == "$CAST";
  const bool keeps_order =
      name.ends_with("_TRUNC") || (shifts && (call.type.is(kDate) || call.type.is(kTimestamp))) ||
      (converts && IsTimeType(call.type) && (call.type.is(kDate) || from.is(kDate)));
  return keeps_order ? 1 : 0;
}

bool IsZoneThatRepeatsDates(const ExprPtr& operand) {
  const Value* name = operand->As<Value>();
  if (name == nullptr || !name->type().is(kString) || name->is_null()) return false;
  const std::optional<TimeZone> zone = TimeZone::Find(name->As<std::string_view>());
  return zone && zone->RepeatsDates();
}

// A day earlier or later, but within the range of the type.
ExprPtr ShiftedByDay(const ExprPtr& timestamp, bool is_earlier) {
  const ExprPtr shifted =
      plan::Builtin("$ADD", {plan::Builtin("UNIX_MICROS", {timestamp}),
                             plan::Int64(is_earlier ? -kMicrosPerDay : kMicrosPerDay)});
  const ExprPtr is_past_range =
      is_earlier ? plan::Compare(Operator::kLess, shifted, plan::Int64(kMinMicros))
                 : plan::Compare(Operator::kLess, plan::Int64(kMaxMicros), shifted);
  return plan::If(is_past_range, timestamp, plan::Builtin("TIMESTAMP_MICROS", {shifted}));
}

class Translator {
 public:
  explicit Translator(std::span<const BoundedColumn> columns) : columns_(columns) {}

  ExprPtr Translate(const ExprPtr& condition) const {
    if (IsExact(*condition)) return plan::FreeColumns(condition).empty() ? nullptr : condition;
    if (const auto* call = condition->As<plan::Call>();
        call != nullptr && call->signature->function->name() == "$IN_ARRAY") {
      return MayBeAmong(condition->operands[0], *condition->operands[1]);
    }
    const auto* op = condition->As<Operator>();
    if (op == nullptr) return nullptr;
    const std::vector<ExprPtr>& operands = condition->operands;
    std::vector<ExprPtr> parts;
    switch (*op) {
      case Operator::kAnd:
      case Operator::kOr:
        for (const ExprPtr& operand : operands) parts.push_back(Translate(operand));
        return Combine(*op, std::move(parts));
      case Operator::kIn:
        for (const ExprPtr& candidate : std::span(operands).subspan(1)) {
          parts.push_back(MayEqual(operands[0], candidate));
        }
        return Combine(Operator::kOr, std::move(parts));
      case Operator::kEqual:
        return MayEqual(operands[0], operands[1]);
      case Operator::kLess:
      case Operator::kLessOrEqual:
        return MayPrecede(*op, operands[0], operands[1]);
      case Operator::kNot:
        return TranslateNegation(*operands[0]);
      case Operator::kIsNull:
        return NullTest(operands[0]);
      default:
        return nullptr;
    }
  }

 private:
  enum class Bound { kLeast, kGreatest };

  const BoundedColumn* Find(const plan::Expr& expression) const {
    const auto* column = expression.As<plan::Column>();
    for (const BoundedColumn& bounded : columns_) {
      if (column != nullptr && column->id == bounded.column.id) return &bounded;
    }
    return nullptr;
  }

  // Whether it has one value for all rows of a group. `locals` are the columns that it defines.
  bool IsExact(const plan::Expr& expression, std::vector<int> locals = {}) const {
    if (const auto* column = expression.As<plan::Column>()) {
      const BoundedColumn* bounded = Find(expression);
      return bounded != nullptr ? bounded->greatest.id == column->id
                                : std::ranges::count(locals, column->id) > 0;
    }
    if (const auto* let = expression.As<plan::Let>()) locals.push_back(let->column.id);
    if (const auto* each = expression.As<plan::ForEach>()) locals.push_back(each->element.id);
    return expression.As<plan::Subquery>() == nullptr &&
           std::ranges::all_of(expression.operands,
                               [&](const ExprPtr& part) { return IsExact(*part, locals); });
  }

  ExprPtr TranslateNegation(const plan::Expr& denied) const {
    const std::vector<ExprPtr>& operands = denied.operands;
    if (denied.Is(Operator::kIsNull)) {
      const ExprPtr test = NullTest(operands[0]);
      return test ? Make(Operator::kNot, {test}) : nullptr;
    }
    if (denied.Is(Operator::kEqual)) {
      return Combine(Operator::kOr, {MayPrecede(Operator::kLess, operands[0], operands[1]),
                                     MayPrecede(Operator::kLess, operands[1], operands[0])});
    }
    if (!denied.Is(Operator::kLess) && !denied.Is(Operator::kLessOrEqual)) return nullptr;
    return MayPrecede(denied.Is(Operator::kLess) ? Operator::kLessOrEqual : Operator::kLess,
                      operands[1], operands[0]);
  }

  ExprPtr NullTest(const ExprPtr& value) const {
    ExprPtr least = BoundOf(value, Bound::kLeast);
    return least ? Make(Operator::kIsNull, {std::move(least)}) : nullptr;
  }

  // Null if the expression has no known bounds.
  ExprPtr BoundOf(const ExprPtr& expression, Bound bound) const {
    if (IsExact(*expression)) return expression;
    if (const BoundedColumn* bounded = Find(*expression)) {
      if (bound == Bound::kLeast) return expression;
      return plan::Ref(bounded->greatest);
    }
    const std::vector<ExprPtr>& operands = expression->operands;

    if (expression->As<plan::Call>() == nullptr ||
        std::ranges::count_if(operands, plan::IsValue) + 1 != std::ssize(operands)) {
      return nullptr;
    }
    const size_t argument = std::ranges::find_if_not(operands, plan::IsValue) - operands.begin();
    const int direction = Direction(*expression, argument);
    if (direction == 0) return nullptr;
    plan::Expr call = *expression;
    const bool takes_least = (bound == Bound::kLeast) == (direction > 0);
    call.operands[argument] =
        BoundOf(operands[argument], takes_least ? Bound::kLeast : Bound::kGreatest);
    if (!call.operands[argument]) return nullptr;
    if (operands[argument]->type.is(kTimestamp) &&
        std::ranges::any_of(operands, IsZoneThatRepeatsDates)) {
      call.operands[argument] = ShiftedByDay(call.operands[argument], takes_least);
    }
    ExprPtr bounding = std::make_shared<const plan::Expr>(call);
    if (!call.type.is(kString)) return bounding;
    // A year before 1000 has fewer digits, so its text may sort anywhere.
    call.operands[argument] = BoundOf(operands[argument], Bound::kLeast);
    const ExprPtr earliest = std::make_shared<const plan::Expr>(std::move(call));
    const ExprPtr is_short = plan::Compare(Operator::kLess, plan::Builtin("LENGTH", {earliest}),
                                           plan::Int64(*SortableLength(*operands[0])));
    return plan::If(is_short, plan::Constant(Value::String(bound == Bound::kLeast ? "" : "~")),
                    bounding);
  }

  ExprPtr MayPrecede(Operator comparison, const ExprPtr& left, const ExprPtr& right) const {
    ExprPtr least = BoundOf(left, Bound::kLeast);
    ExprPtr greatest = BoundOf(right, Bound::kGreatest);
    if (!least || !greatest || !left->type.SupportsOrdering()) return nullptr;
    return Make(comparison, {std::move(least), std::move(greatest)});
  }

  ExprPtr MayEqual(const ExprPtr& a, const ExprPtr& b) const {
    return Combine(Operator::kAnd, {MayPrecede(Operator::kLessOrEqual, a, b),
                                    MayPrecede(Operator::kLessOrEqual, b, a)});
  }

  ExprPtr MayBeAmong(const ExprPtr& value, const plan::Expr& array) const {
    if (array.As<Value>() == nullptr || !BoundOf(value, Bound::kLeast)) return nullptr;
    const Cell elements = array.As<Value>()->cell();
    std::vector<Cell> candidates;
    for (size_t i = 0; !elements.is_null() && i < elements.size(); ++i) {
      if (!elements[i].is_null()) candidates.push_back(elements[i]);
    }
    if (candidates.empty()) return plan::Bool(false);
    if (candidates.size() > kMaxTestedElements) {
      const auto [least, greatest] =
          std::ranges::minmax(candidates, [](Cell a, Cell b) { return Compare(a, b) < 0; });
      return Combine(Operator::kAnd,
                     {MayPrecede(Operator::kLessOrEqual, plan::Constant(Value(least)), value),
                      MayPrecede(Operator::kLessOrEqual, value, plan::Constant(Value(greatest)))});
    }
    std::vector<ExprPtr> parts;
    for (const Cell candidate : candidates)
      parts.push_back(MayEqual(value, plan::Constant(Value(candidate))));
    return Combine(Operator::kOr, std::move(parts));
  }

  std::span<const BoundedColumn> columns_;
};

}  // namespace

ExprPtr BoundsCondition(std::span<const ExprPtr> conditions,
                        std::span<const BoundedColumn> columns) {
  if (columns.empty()) return nullptr;
  std::vector<ExprPtr> parts;
  for (const ExprPtr& condition : conditions)
    parts.push_back(Translator(columns).Translate(condition));
  return Combine(Operator::kAnd, std::move(parts));
}

}  // namespace dremlin::warehouse

#include "warehouse/query/bounds_condition.h"

#include "sql/plan/build.h"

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

// Whether a later first argument never gives an earlier result. Civil time goes back when summer
// time ends, and adding months reorders times of day, so those functions are not here.
bool KeepsOrder(const plan::Expr& call) {
  const functions::Signature& signature = *call.As<plan::Call>()->signature;
  const std::string& name = signature.function->name();
  const Type& from = call.operands[0]->type;
  if (call.As<plan::Call>()->safe ||
      !(from.is(kDate) || from.is(kDatetime) || from.is(kTimestamp))) {
    return false;
  }
  if (name.ends_with("_TRUNC") || name == "TIMESTAMP_ADD" || name == "TIMESTAMP_SUB") return true;
  const bool converts = name == "DATE" || name == "DATETIME" || name == "TIMESTAMP" ||
                        name == "$EXTRACT_DATE" || name.starts_with("$CAST");
  if (call.type.is(kDate)) return converts || name == "DATE_ADD" || name == "DATE_SUB";
  return converts && from.is(kDate) && call.operands.size() <= 2 &&
         (call.type.is(kDatetime) || call.type.is(kTimestamp));
}

class Translator {
 public:
  explicit Translator(std::span<const BoundedColumn> columns) : columns_(columns) {}

  ExprPtr Translate(const ExprPtr& condition) const {
    if (IsExact(*condition)) return IsConstant(*condition) ? nullptr : condition;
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
        return IsNullTest(*operands[0]) ? condition : nullptr;
      default:
        return IsNullTest(*condition) ? condition : nullptr;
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

  static bool IsConstant(const plan::Expr& expression) {
    return expression.As<plan::Column>() == nullptr && expression.As<plan::Subquery>() == nullptr &&
           std::ranges::all_of(expression.operands,
                               [](const ExprPtr& part) { return IsConstant(*part); });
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

  bool IsNullTest(const plan::Expr& expression) const {
    return expression.Is(Operator::kIsNull) && Find(*expression.operands[0]) != nullptr;
  }

  // Null if the expression has no known bounds.
  ExprPtr BoundOf(const ExprPtr& expression, Bound bound) const {
    if (IsExact(*expression)) return expression;
    if (const BoundedColumn* bounded = Find(*expression)) {
      if (bound == Bound::kLeast) return expression;
      return plan::Ref(bounded->greatest);
    }
    const std::vector<ExprPtr>& operands = expression->operands;
    if (expression->As<plan::Call>() == nullptr || operands.empty() || !KeepsOrder(*expression) ||
        !std::all_of(operands.begin() + 1, operands.end(),
                     [](const ExprPtr& part) { return IsConstant(*part); })) {
      return nullptr;
    }
    plan::Expr call = *expression;
    call.operands[0] = BoundOf(operands[0], bound);
    return call.operands[0] ? std::make_shared<const plan::Expr>(std::move(call)) : nullptr;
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

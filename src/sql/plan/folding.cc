#include "sql/plan/folding.h"

#include "base/stop.h"
#include "functions/operators/comparison.h"
#include "sql/plan/build.h"
#include "sql/plan/properties.h"
#include "types/batch.h"

namespace dremlin::sql::plan {
namespace {

Cell CellOf(const ExprPtr& expr) { return expr->As<Value>()->cell(); }
ExprPtr Truth(std::optional<bool> truth) { return Constant(Value::Of(kBool, truth)); }

// Each of these returns null if nothing is left to decide but the operands that it has kept.

ExprPtr FoldConnective(Exprs& operands, bool deciding) {
  const auto is = [](bool truth) {
    return [truth](const ExprPtr& operand) {
      return IsValue(operand) && !CellOf(operand).is_null() && CellOf(operand).As<bool>() == truth;
    };
  };
  if (std::ranges::any_of(operands, is(deciding))) return Bool(deciding);
  std::erase_if(operands, is(!deciding));
  if (operands.empty()) return Bool(!deciding);
  return operands.size() == 1 || std::ranges::all_of(operands, IsValue) ? operands[0] : nullptr;
}

ExprPtr FoldCase(Exprs& operands) {
  Exprs kept;
  size_t i = 0;
  for (; i + 1 < operands.size() && !IsTrue(operands[i]); i += 2) {
    if (!IsValue(operands[i])) kept.insert(kept.end(), {operands[i], operands[i + 1]});
  }
  kept.push_back(operands[std::min(i + 1, operands.size() - 1)]);
  operands = std::move(kept);
  return operands.size() == 1 ? operands[0] : nullptr;
}

ExprPtr FoldCoalesce(Exprs& operands) {
  ExprPtr first = operands[0];
  std::erase_if(operands, [](const ExprPtr& e) { return IsValue(e) && CellOf(e).is_null(); });
  if (operands.empty()) return first;
  return operands.size() == 1 || IsValue(operands[0]) ? operands[0] : nullptr;
}

ExprPtr EvaluateOperator(const Expr& expr, Operator op) {
  const Exprs& operands = expr.operands;
  const auto cell = [&](size_t index) { return CellOf(operands[index]); };
  switch (op) {
    case Operator::kNot:
      return cell(0).is_null() ? operands[0] : Bool(!cell(0).As<bool>());
    case Operator::kIsNull:
      return Bool(cell(0).is_null());
    case Operator::kEqual:
      return Truth(functions::Equal(cell(0), cell(1)));
    case Operator::kLess:
      return Truth(functions::Less(cell(0), cell(1)));
    case Operator::kLessOrEqual:
      return Truth(functions::LessOrEqual(cell(0), cell(1)));
    case Operator::kNotDistinct:
      return Bool(Compare(cell(0), cell(1)) == 0);
    case Operator::kIn:
      return Builtin("$IN_ARRAY", {operands[0], ArrayOf(operands[0]->type,
                                                        {operands.begin() + 1, operands.end()})});
    default:
      return Constant(Value::Build(expr.type, [&](Output out) {
        if (op == Operator::kMakeArray) out.BeginArray();
        for (size_t i = 0; i < operands.size(); ++i) {
          (op == Operator::kMakeArray ? out.AppendElement() : out.field(i)).Set(cell(i));
        }
      }));
  }
}

ExprPtr FoldOperator(Expr& expr, Operator op) {
  if (op == Operator::kAnd || op == Operator::kOr) {
    return FoldConnective(expr.operands, op == Operator::kOr);
  }
  if (op == Operator::kCase) return FoldCase(expr.operands);
  if (op == Operator::kCoalesce) return FoldCoalesce(expr.operands);
  return std::ranges::all_of(expr.operands, IsValue) ? EvaluateOperator(expr, op) : nullptr;
}

ExprPtr FoldField(const Expr& expr, size_t index) {
  const ExprPtr& whole = expr.operands[0];
  if (whole->Is(Operator::kMakeStruct)) return whole->operands[index];
  if (!IsValue(whole)) return nullptr;
  return CellOf(whole).is_null() ? Null(expr.type) : Constant(Value(CellOf(whole)[index]));
}

ExprPtr FoldCall(const Expr& call) {
  if (!std::ranges::all_of(call.operands, IsValue) || KernelOfCall(call).run == nullptr ||
      call.As<Call>()->user_function ||
      call.As<Call>()->signature->function->has(functions::kVolatile)) {
    return nullptr;
  }
  try {
    return Constant(RunKernel(call));
  } catch (const Error&) {
    return nullptr;
  }
}

}  // namespace

Value RunKernel(const Expr& call) {
  std::vector<ColumnView> arguments;
  for (const ExprPtr& operand : call.operands) arguments.push_back(operand->As<Value>()->view());
  dremlin::Column result(call.type, 1);
  functions::KernelCache cache;
  KernelOfCall(call).run({arguments, 1, result, call.As<Call>()->safe, cache});
  const ColumnView view = result.View();
  return Value(Cell(view, 0));
}

ExprPtr Fold(Expr expr) {
  ThrowIfStopped();
  ExprPtr simpler;
  if (const auto* op = expr.As<Operator>()) {
    simpler = FoldOperator(expr, *op);
  } else if (const auto* field = expr.As<GetField>()) {
    simpler = FoldField(expr, field->index);
  } else if (expr.As<Call>() != nullptr) {
    simpler = FoldCall(expr);
  }
  return simpler ? Retype(simpler, expr.type) : std::make_shared<const Expr>(std::move(expr));
}

}  // namespace dremlin::sql::plan

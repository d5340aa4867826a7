// The operators and functions that become operators of the plan instead of calls.
#include "sql/analysis/calls.h"
#include "sql/analysis/comparison_keys.h"
#include "sql/analysis/expression.h"

namespace dremlin::sql {
namespace {

using plan::Operator;

struct Form {
  const Scope& scope;
  const Exprs& operands;
  Position position;

  const ExprPtr& operator[](size_t index) const { return operands[index]; }
  ExprPtr Compare(Operator comparison, size_t a, size_t b) const {
    return CompareByKey(scope, comparison, operands[a], operands[b]);
  }
};

ExprPtr Between(const Form& form) {
  const Scope& scope = form.scope;
  return plan::Bind(scope.columns(), KeyOf(scope, form[0]), [&](const ExprPtr& key) {
    return plan::And({plan::Compare(Operator::kLessOrEqual, KeyOf(scope, form[1]), key),
                      plan::Compare(Operator::kLessOrEqual, key, KeyOf(scope, form[2]))});
  });
}

ExprPtr In(const Form& form) {
  Exprs keys;
  for (const ExprPtr& operand : form.operands) keys.push_back(KeyOf(form.scope, operand));
  return plan::Make(kBool, keys.size() == 2 ? Operator::kEqual : Operator::kIn, keys);
}

// A known array is a list, which engines search faster and which prunes partitions.
ExprPtr InArray(const Form& form) {
  const Value* array = form[1]->As<Value>();
  if (array == nullptr || array->is_null() || array->cell().size() == 0) {
    return plan::Builtin("$IN_ARRAY", {KeyOf(form.scope, form[0]), KeyOf(form.scope, form[1])});
  }
  Exprs operands{form[0]};
  for (size_t i = 0; i < array->cell().size(); ++i) {
    operands.push_back(plan::Retype(plan::Constant(Value(array->cell()[i])), form[0]->type));
  }
  return In({form.scope, operands, form.position});
}

ExprPtr NullIf(const Form& form) {
  return plan::Bind(form.scope.columns(), form[0], [&](const ExprPtr& value) {
    return plan::If(CompareByKey(form.scope, Operator::kEqual, value, form[1]),
                    plan::Null(value->type), value);
  });
}

ExprPtr Collate(const Form& form) {
  const Value* collation = form[1]->As<Value>();
  if (collation == nullptr || collation->is_null()) {
    throw error::At(form.position, "The second argument of COLLATE() must be a string literal");
  }
  return plan::Retype(form[0], CollatedString(collation->As<std::string_view>(), form.position));
}

// The engine bounds a prefix by raising its last byte, and fails if that leaves no UTF-8.
bool IsPlainPattern(std::string_view pattern) {
  constexpr std::string_view kSpecial("_\\\0", 3);
  const std::string_view prefix = pattern.substr(0, pattern.find('%'));
  return pattern.find_first_of(kSpecial) == std::string::npos && !prefix.ends_with('\x7F') &&
         !prefix.ends_with('\xBF');
}

// The engine skips blocks by a prefix, and tests each value of a dictionary only once.
ExprPtr Like(const Form& form) {
  const Value* pattern = form[1]->As<Value>();
  const bool is_plain = pattern != nullptr && !pattern->is_null() && form[0]->type.is(kString) &&
                        !form[0]->type.HasCollation() && !form[1]->type.HasCollation() &&
                        IsPlainPattern(pattern->As<std::string_view>());
  return is_plain && !form[0]->As<Value>() ? plan::Builtin("$PLAIN_LIKE", form.operands) : nullptr;
}

ExprPtr Is(const Form& form, bool truth) {
  return plan::Compare(Operator::kNotDistinct, form[0], plan::Bool(truth));
}

using Builder = ExprPtr (*)(const Form&);

const std::unordered_map<std::string_view, Builder>& Builders() {
  using F = const Form&;
  static const std::unordered_map<std::string_view, Builder> kBuilders{
      {"$EQUAL", [](F f) { return f.Compare(Operator::kEqual, 0, 1); }},
      {"$NOT_EQUAL", [](F f) { return plan::Not(f.Compare(Operator::kEqual, 0, 1)); }},
      {"$LESS", [](F f) { return f.Compare(Operator::kLess, 0, 1); }},
      {"$LESS_OR_EQUAL", [](F f) { return f.Compare(Operator::kLessOrEqual, 0, 1); }},
      {"$GREATER", [](F f) { return f.Compare(Operator::kLess, 1, 0); }},
      {"$GREATER_OR_EQUAL", [](F f) { return f.Compare(Operator::kLessOrEqual, 1, 0); }},
      {"$IS_DISTINCT", [](F f) { return plan::Not(f.Compare(Operator::kNotDistinct, 0, 1)); }},
      {"$BETWEEN", Between},
      {"$IN", In},
      {"$IN_ARRAY", InArray},
      {"$LIKE", Like},
      {"$IS_NULL", [](F f) { return plan::IsNull(f[0]); }},
      {"$IS_UNKNOWN", [](F f) { return plan::IsNull(f[0]); }},
      {"$IS_TRUE", [](F f) { return Is(f, true); }},
      {"$IS_FALSE", [](F f) { return Is(f, false); }},
      {"$NOT", [](F f) { return plan::Not(f[0]); }},
      {"$AND", [](F f) { return plan::And(f.operands); }},
      {"$OR", [](F f) { return plan::Or(f.operands); }},
      {"$PLUS", [](F f) { return f[0]; }},
      {"IF", [](F f) { return plan::If(f[0], f[1], f[2]); }},
      {"IFNULL", [](F f) { return plan::Coalesce(f.operands); }},
      {"COALESCE", [](F f) { return plan::Coalesce(f.operands); }},
      {"NULLIF", NullIf},
      {"COLLATE", Collate},
      {"TYPEOF", [](F f) { return plan::Constant(Value::String(f[0]->type.ToString())); }},
  };
  return kBuilders;
}

}  // namespace

ExprPtr SpecialForm(const Scope& scope, const ResolvedCall& call, Position position) {
  const auto found = Builders().find(call.signature->function->name());
  return found == Builders().end() ? nullptr : found->second({scope, call.operands, position});
}

}  // namespace dremlin::sql

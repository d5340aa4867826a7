// Expressions as SQL. DuckDB's own operators are used only where they agree with BigQuery's.
#include "base/overloaded.h"
#include "engine/duckdb/shortcuts.h"
#include "engine/duckdb/sql_writer.h"
#include "engine/duckdb/vectors.h"
#include "functions/operators/comparison.h"
#include "sql/plan/traversal.h"

namespace dremlin::engine {
namespace {

using plan::ExprPtr;
using plan::Operator;

constexpr int kMaxCorrelationDepth = 12;
constexpr int kMaxLambdaDepth = 20;
constexpr int kMaxSubqueries = 2'000;

bool IsComparison(const plan::Expr& expr) {
  return expr.Is(Operator::kEqual) || expr.Is(Operator::kLess) || expr.Is(Operator::kLessOrEqual);
}

bool IsKnownNumber(const ExprPtr& expr) {
  const Value* value = expr->As<Value>();
  return value != nullptr && !value->is_null() && !functions::IsNan(value->cell());
}

bool CanRepeat(const ExprPtr& expr) {
  constexpr size_t kMaxNodes = 20;
  return plan::IsRepeatable(expr, kMaxNodes);
}

// DuckDB's rules compare each operand of AND and OR with all the others, so those past the first
// few hundred go into groups that it does not look into.
std::string Connected(std::span<const std::string> parts, bool is_and, bool is_condition) {
  constexpr size_t kGroupSize = 256;
  const char* const connective = is_and ? " AND " : " OR ";
  std::string sql;
  for (size_t first = 0; first < parts.size(); first += kGroupSize) {
    const std::string group = fmt::to_string(
        fmt::join(parts.subspan(first, std::min(kGroupSize, parts.size() - first)), connective));
    sql += first == 0 ? group
           : is_condition
               ? fmt::format("{}CASE WHEN {} THEN TRUE ELSE FALSE END", connective, group)
               : fmt::format("{}CAST({} AS BOOLEAN)", connective, group);
  }
  return fmt::format("({})", sql);
}

template <typename Order>
bool CompareFloats(double a, double b) noexcept {
  return Order()(a, b);
}

functions::Kernel ComparisonKernel(const plan::Expr& expr) {
  using functions::KernelOf;
  if (!expr.operands[0]->type.is(kFloat64)) return KernelOf<functions::Equal>();
  if (expr.Is(Operator::kEqual)) return KernelOf<CompareFloats<std::equal_to<>>>();
  return expr.Is(Operator::kLess) ? KernelOf<CompareFloats<std::less<>>>()
                                  : KernelOf<CompareFloats<std::less_equal<>>>();
}

// Absent unless a kernel runs the call.
std::optional<CallSite> SiteOf(const plan::Expr& expr) {
  const auto* call = expr.As<plan::Call>();
  if (call == nullptr || plan::KernelOfCall(expr).run == nullptr) return std::nullopt;
  // The engine must neither run a user's code ahead of time nor on rows that were filtered out.
  // A call on constants is left only if it failed, and the engine would try it for each call above.
  const bool has_failed =
      !expr.operands.empty() && std::ranges::all_of(expr.operands, plan::IsValue);
  const bool is_volatile =
      call->signature->function->has(functions::kVolatile) || call->user_function || has_failed;
  return CallSite{plan::KernelOfCall(expr), {}, call->safe, is_volatile, expr.type, {},
                  call->user_function};
}

// Whether a kernel computes it from a first operand, the same way each time.
bool IsChainStep(const plan::Expr& expr) {
  const std::optional<CallSite> site = SiteOf(expr);
  return site && !site->is_volatile && !expr.operands.empty();
}

}  // namespace

std::string Spell(std::string_view spelling, const std::vector<std::string>& arguments) {
  std::string sql;
  for (size_t i = 0; i < spelling.size(); ++i) {
    if (spelling[i] != '$') {
      sql += spelling[i];
    } else if (spelling[++i] == '*') {
      sql += fmt::format("{}", fmt::join(arguments, ", "));
    } else {
      sql += arguments[spelling[i] - '1'];
    }
  }
  return sql;
}

std::string Opaque(const std::string& sql) {
  return fmt::format("(CASE WHEN random() < 2 THEN {} END)", sql);
}

std::string Typed(const std::string& sql, const Type& type) {
  return fmt::format("CAST({} AS {})", sql, TypeSql(type));
}

std::string SqlWriter::Constant(const Value& value) {
  if (value.type().is(kBool) && !value.is_null()) return value.As<bool>() ? "TRUE" : "FALSE";
  const std::string sql = fmt::format("constant({})", bindings_.Address(value));
  return plan::IsNegativeZero(value) ? Opaque(sql) : sql;
}

std::vector<std::string> SqlWriter::SqlOfAll(const plan::Exprs& exprs) {
  std::vector<std::string> all;
  all.reserve(exprs.size());
  for (const ExprPtr& expr : exprs) all.push_back(Sql(expr));
  return all;
}

std::string SqlWriter::KernelSql(CallSite site, const plan::Exprs& operands) {
  std::string arguments;
  for (const ExprPtr& operand : operands) {
    site.arguments.push_back(operand->type);
    arguments += ", " + Sql(operand);
  }
  return fmt::format("kernel({}{})", bindings_.Address(std::move(site)), arguments);
}

// Empty unless the call ends a long chain, in which each takes the one before as first operand.
std::string SqlWriter::ChainSql(const plan::Expr& call) {
  constexpr size_t kMinSteps = 16;
  std::vector<const plan::Expr*> steps;
  for (const plan::Expr* step = &call; IsChainStep(*step); step = step->operands[0].get()) {
    steps.push_back(step);
  }
  if (steps.size() < kMinSteps) return "";
  std::string sql = "chain(" + Sql(steps.back()->operands[0]);
  for (const plan::Expr* step : std::views::reverse(steps)) {
    CallSite site = *SiteOf(*step);
    for (const ExprPtr& operand : step->operands) site.arguments.push_back(operand->type);
    sql += ", " + bindings_.Address(std::move(site));
    for (const ExprPtr& operand : step->operands | std::views::drop(1)) sql += ", " + Sql(operand);
  }
  return sql + ')';
}

std::string SqlWriter::CallSql(const plan::Expr& call) {
  const functions::Signature& signature = *call.As<plan::Call>()->signature;
  if (signature.function->kind() == functions::FunctionKind::kAggregate) {
    // A spelling may repeat the array, and so multiply the size of aggregates that are nested.
    if (lambda_depth_ < 2 || plan::IsTrivial(call.operands[0])) return ElementsAggregateSql(call);
    const plan::Column array = TemporaryColumn(call.operands[0]->type);
    plan::Expr of_column = call;
    of_column.operands[0] = plan::Ref(array);
    return Sql(plan::Make(call.type, plan::Let{array},
                          {call.operands[0], std::make_shared<const plan::Expr>(of_column)}));
  }
  if (const ExprPtr part = AsSplitPart(call)) return Sql(part);
  if (const ExprPtr search = AsInnerSearch(call)) {
    // A scan would search all the texts of a block before any other test, unless that may fail.
    CallSite site = *SiteOf(*search);
    site.kernel.can_fail = has_other_tests_of_scan_;
    return KernelSql(std::move(site), search->operands);
  }
  if (std::string chain = ChainSql(call); !chain.empty()) return chain;
  if (std::optional<CallSite> site = SiteOf(call))
    return KernelSql(std::move(*site), call.operands);
  return Typed(Spell(signature.duckdb_spelling, SqlOfAll(call.operands)), call.type);
}

// DuckDB holds NaN to be greatest and equal to itself, and NULL fields to be equal.
std::string SqlWriter::ComparisonSql(const plan::Expr& expr, Decides decides) {
  if (const ExprPtr range = AsTimeRange(expr)) return Sql(range);
  const bool is_condition = decides != Decides::kValue;
  const ExprPtr& a = expr.operands[0];
  const ExprPtr& b = expr.operands[1];
  const bool is_equality = expr.Is(Operator::kEqual);
  const auto plain = [&] {
    return fmt::format("({} {} {})", Sql(a),
                       is_equality ? "=" : (expr.Is(Operator::kLess) ? "<" : "<="), Sql(b));
  };
  const auto exact = [&] {
    return KernelSql({.kernel = ComparisonKernel(expr), .result = kBool}, expr.operands);
  };
  if (a->type.is(kStruct)) {
    const auto splits = [](const ExprPtr& x) {
      return plan::IsTrivial(x) || x->Is(Operator::kMakeStruct);
    };
    if (!is_condition || a->type.fields().empty() || !splits(a) || !splits(b)) return exact();
    plan::Exprs fields;
    for (size_t i = 0; i < a->type.fields().size(); ++i) {
      fields.push_back(plan::Compare(Operator::kEqual, plan::Field(a, i), plan::Field(b, i)));
    }
    return ConditionSql(plan::And(std::move(fields)), decides);
  }
  if (!a->type.is(kFloat64)) return plain();
  // The kernel is the faster, but only DuckDB's own comparison skips row groups and drives a join.
  if (decides != Decides::kRows) return exact();
  if (IsKnownNumber(b) || (is_equality && IsKnownNumber(a))) return plain();
  const ExprPtr& guarded = is_equality && plan::IsTrivial(a) ? a : b;
  if (!plan::IsTrivial(guarded) && !(is_equality && CanRepeat(guarded))) return exact();
  // Only NaN fails this guard, which the engine drops beside any other upper bound.
  if (IsKnownNumber(a)) return fmt::format("({} AND {} <= 'inf'::DOUBLE)", plain(), Sql(guarded));
  return fmt::format("({} AND NOT isnan({}))", plain(), Sql(guarded));
}

std::string SqlWriter::ConditionSql(const ExprPtr& expr, Decides decides) {
  if (IsComparison(*expr)) return ComparisonSql(*expr, decides);
  if (!expr->Is(Operator::kAnd) && !expr->Is(Operator::kOr)) return Sql(expr);
  std::vector<std::string> parts;
  for (const ExprPtr& operand : expr->operands) parts.push_back(ConditionSql(operand, decides));
  return Connected(parts, expr->Is(Operator::kAnd), /*is_condition=*/true);
}

// As a value, DuckDB computes every operand in every row. People write x != 0 AND 1 / x > 2.
std::string SqlWriter::ConnectiveSql(const plan::Expr& expr) {
  const bool is_and = expr.Is(Operator::kAnd);
  const plan::Exprs& operands = expr.operands;
  std::vector<std::string> parts = SqlOfAll(operands);
  // DuckDB takes a = b OR (a IS NULL AND b IS NULL) to be never NULL, unless the AND is hidden.
  for (size_t i = 0; i < operands.size(); ++i) {
    if (!is_and && operands[i]->Is(Operator::kAnd))
      parts[i] = fmt::format("coalesce({}, NULL)", parts[i]);
  }
  std::string guards;
  std::string pending;
  for (size_t i = 1; i < operands.size(); ++i) {
    if (CanRepeat(operands[i - 1])) {
      pending += fmt::format("WHEN {}{} THEN {} ", is_and ? "NOT " : "", parts[i - 1], !is_and);
    }
    if (!pending.empty() && plan::CanFail(operands[i])) guards += std::exchange(pending, "");
  }
  std::string sql = Connected(parts, is_and, /*is_condition=*/false);
  return guards.empty() ? sql : fmt::format("(CASE {}ELSE {} END)", guards, sql);
}

// DuckDB computes in every row what occurs twice in a select list, unless CASE encloses it.
std::string SqlWriter::CoalesceSql(const plan::Exprs& operands) {
  const auto failing = std::find_if(operands.begin() + 1, operands.end(), plan::CanFail);
  if (failing == operands.end())
    return fmt::format("coalesce({})", fmt::join(SqlOfAll(operands), ", "));
  // Each operand that can fail nests the rest a level deeper, so a long list is halved first.
  constexpr size_t kLongList = 8;
  if (operands.size() > kLongList) {
    const auto middle = operands.begin() + std::ssize(operands) / 2;
    return Sql(plan::Coalesce(
        {plan::Coalesce({operands.begin(), middle}), plan::Coalesce({middle, operands.end()})}));
  }
  const plan::Column first = TemporaryColumn(operands[0]->type);
  const ExprPtr rest = plan::Coalesce({failing, operands.end()});
  return Sql(plan::LetIn(first, plan::Coalesce({operands.begin(), failing}),
                         plan::If(plan::IsNull(plan::Ref(first)), rest, plan::Ref(first))));
}

std::string SqlWriter::InSql(const plan::Expr& expr) {
  const ExprPtr& value = expr.operands[0];
  const plan::Exprs candidates(expr.operands.begin() + 1, expr.operands.end());
  if (value->type.is(kStruct) ||
      (value->type.is(kFloat64) && !std::ranges::all_of(candidates, IsKnownNumber))) {
    return Sql(plan::Builtin("$IN_ARRAY", {value, plan::ArrayOf(value->type, candidates)}));
  }
  return fmt::format("({} IN ({}))", Sql(value), fmt::join(SqlOfAll(candidates), ", "));
}

// Where a subquery tests a column to differ from an outer one, DuckDB joins by the wrong condition,
// unless one side is an expression.
std::string SqlWriter::NegationSql(const ExprPtr& denied) {
  const bool may_join = subquery_depth_ > 0 &&
                        (denied->Is(Operator::kEqual) || denied->Is(Operator::kNotDistinct)) &&
                        std::ranges::none_of(denied->operands, plan::IsValue);
  if (!may_join) return fmt::format("(NOT {})", Sql(denied));
  plan::Expr test = *denied;
  ExprPtr& side = test.operands[0];
  side = std::make_shared<const plan::Expr>(
      plan::Expr{side->type, Operator::kCoalesce, {side, plan::Null(side->type)}});
  return fmt::format("(NOT {})", Sql(std::make_shared<const plan::Expr>(std::move(test))));
}

std::string SqlWriter::OperatorSql(const plan::Expr& expr, Operator op) {
  const plan::Exprs& operands = expr.operands;
  std::string sql;
  switch (op) {
    case Operator::kAnd:
    case Operator::kOr:
      return ConnectiveSql(expr);
    case Operator::kNot:
      return NegationSql(operands[0]);
    case Operator::kIsNull:
      return fmt::format("({} IS NULL)", Sql(operands[0]));
    case Operator::kNotDistinct:
      return fmt::format("({} IS NOT DISTINCT FROM {})", Sql(operands[0]), Sql(operands[1]));
    case Operator::kIn:
      return InSql(expr);
    case Operator::kCase:
      for (size_t i = 0; i + 1 < operands.size(); i += 2) {
        sql += fmt::format("WHEN {} THEN {} ", ConditionSql(operands[i]), Sql(operands[i + 1]));
      }
      return fmt::format("(CASE {}ELSE {} END)", sql, Sql(operands.back()));
    case Operator::kCoalesce:
      return CoalesceSql(operands);
    case Operator::kMakeArray:
      return fmt::format("list_value({})", fmt::join(SqlOfAll(operands), ", "));
    case Operator::kMakeStruct:
      for (size_t i = 0; i < operands.size(); ++i)
        sql += fmt::format("{}f{} := {}", i > 0 ? ", " : "", i, Sql(operands[i]));
      return fmt::format("struct_pack({})", sql);
    default:
      return ComparisonSql(expr, Decides::kValue);
  }
}

// The engine doubles its work with each lambda in another.
std::string SqlWriter::InLambda(const std::function<std::string()>& write_body) {
  if (++lambda_depth_ > kMaxLambdaDepth) throw TooComplex();
  std::string sql = write_body();
  --lambda_depth_;
  return sql;
}

// A lambda binds a value, but may hold no subquery.
std::string SqlWriter::LetSql(const plan::Expr& expr, const plan::Column& column) {
  const ExprPtr& value = expr.operands[0];
  const ExprPtr& body = expr.operands[1];
  if (!plan::HasSubquery(body)) {
    return Typed(
        fmt::format("list_extract(list_transform(list_value({}), lambda {}: {}), 1)", Sql(value),
                    ColumnName(column.id), InLambda([&] { return Sql(body); })),
        body->type);
  }
  if (!plan::IsVolatile(value)) return Sql(plan::Substitute(body, {{column.id, value}}));
  const plan::Column result = TemporaryColumn(body->type);
  return SubquerySql(
      expr,
      {plan::Subquery::kScalar,
       plan::Extend(plan::Extend(plan::OneRow(), {{column, value}}), {{result, body}}), result});
}

std::string SqlWriter::ForEachSql(const plan::Expr& expr, const plan::ForEach& each) {
  ExprPtr body = expr.operands[1];
  std::string parameters = ColumnName(each.element.id);
  if (each.offset) {
    const plan::Column ordinal = TemporaryColumn(kInt64);
    parameters += ", " + ColumnName(ordinal.id);
    body = plan::Substitute(
        body,
        {{each.offset->id, plan::Builtin("$SUBTRACT", {plan::Ref(ordinal), plan::Int64(1)})}});
  }
  const bool filters = each.kind == plan::ForEach::kFilter;
  return fmt::format("list_{}({}, lambda {}: {})", filters ? "filter" : "transform",
                     Sql(expr.operands[0]), parameters, InLambda([&] {
                       return filters ? fmt::format("CASE WHEN {} THEN TRUE ELSE FALSE END",
                                                    ConditionSql(body))
                                      : Sql(body);
                     }));
}

std::string SqlWriter::SubquerySql(const plan::Expr& expr, const plan::Subquery& subquery) {
  const bool is_exists = subquery.kind == plan::Subquery::kExists;
  // The engine's planner, which cannot be interrupted, triples its work with each such level.
  const int correlation =
      subquery.kind == plan::Subquery::kScalar && !plan::FreeColumns(subquery.relation).empty() ? 1
                                                                                                : 0;
  correlation_depth_ += correlation;
  if (correlation_depth_ > kMaxCorrelationDepth || ++subqueries_ > kMaxSubqueries) {
    throw TooComplex();
  }
  ++subquery_depth_;
  const std::string select = SelectOfSubquery(subquery);
  --subquery_depth_;
  correlation_depth_ -= correlation;
  if (subquery.kind == plan::Subquery::kIn)
    return fmt::format("({} IN ({}))", Sql(expr.operands[0]), select);
  return fmt::format("{}({})", is_exists ? "EXISTS " : "", select);
}

std::string SqlWriter::Sql(const ExprPtr& expr) {
  return Match(
      expr->node, [&](const Value& value) { return Constant(value); },
      [](const plan::Column& column) { return ColumnName(column.id); },
      [&](const plan::Call&) { return CallSql(*expr); },
      [&](Operator op) { return OperatorSql(*expr, op); },
      [&](const plan::GetField& field) {
        const std::string sql =
            fmt::format("struct_extract({}, 'f{}')", Sql(expr->operands[0]), field.index);
        return plan::IsTrivial(expr) ? sql : Typed(sql, expr->type);
      },
      [&](const plan::Let& let) { return LetSql(*expr, let.column); },
      [&](const plan::ForEach& each) { return ForEachSql(*expr, each); },
      [&](const plan::Subquery& subquery) { return SubquerySql(*expr, subquery); });
}

}  // namespace dremlin::engine

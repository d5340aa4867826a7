// Expressions as SQL. Spark's own operators are used only where they agree with BigQuery's.
#include "base/overloaded.h"
#include "engine/spark/declined.h"
#include "engine/spark/spelling.h"
#include "engine/spark/sql_writer.h"
#include "engine/spark/values.h"
#include "functions/operators/comparison.h"
#include "sql/plan/traversal.h"

namespace dremlin::spark {
namespace {

using plan::ExprPtr;
using plan::Operator;

// An operand that is longer is computed once, in a lambda, for which Spark generates no code.
constexpr size_t kMaxRepeatedBytes = 400;
constexpr size_t kMaxExpressionBytes = 200'000;

bool IsNumber(const ExprPtr& expr) {
  const Value* value = expr->As<Value>();
  return value != nullptr && !functions::IsNan(value->cell());
}

bool Repeats(std::string_view spelling, size_t argument) {
  size_t uses = 0;
  for (size_t i = 0; i + 1 < spelling.size(); ++i) {
    const char next = spelling[i + 1];
    uses += spelling[i] == '$' && (next == '*' || std::cmp_equal(next - '1', argument)) ? 1 : 0;
  }
  return uses > 1;
}

// Spark takes no subquery in a function that has a lambda.
void RequireNoSubquery(const plan::Exprs& operands) {
  if (std::ranges::any_of(operands, plan::HasSubquery)) throw Declined("a subquery in this place");
}

bool IsInSubquery(const ExprPtr& expr) {
  return expr->As<plan::Subquery>() != nullptr &&
         expr->As<plan::Subquery>()->kind == plan::Subquery::kIn;
}

// Spark turns a correlated subquery into a join. It has been known to go wrong on all but the plain
// shape: outer columns only in filters, with at most one aggregate of all the rows above those.
bool IsPlainlyCorrelated(const plan::RelationPtr& relation, bool may_aggregate) {
  const plan::ColumnIds outer = plan::FreeColumns(relation);
  if (outer.empty()) return true;
  const bool is_filter = relation->As<plan::Filter>() != nullptr;
  const bool is_total = relation->As<plan::Aggregate>() != nullptr && may_aggregate &&
                        plan::HasAtMostOneRow(*relation);
  const bool is_project = relation->As<plan::Project>() != nullptr;
  bool is_plain = is_filter || is_total || is_project;
  plan::ForEachExpr(*relation, [&](const ExprPtr& expr) {
    for (const ExprPtr& part : plan::Conjuncts(expr)) {
      const bool is_outer = plan::Intersect(plan::FreeColumns(part), outer);
      is_plain =
          is_plain && (plan::HasSubquery(part) ? is_filter && !is_outer : is_filter || !is_outer);
    }
  });
  return is_plain && IsPlainlyCorrelated(relation->inputs[0], may_aggregate && is_project);
}

}  // namespace

std::string Typed(std::string_view sql, const Type& type) {
  return fmt::format("CAST({} AS {})", sql, TypeSql(type));
}

std::string SpellingOf(const functions::Signature& signature, const plan::Exprs& operands) {
  const auto is_native = [](const functions::Parameter& parameter) {
    return parameter.pattern != functions::kConcrete || IsNative(parameter.type.kind());
  };
  std::vector<functions::ArgumentInfo> arguments;
  for (const ExprPtr& operand : operands) {
    const Value* value = operand->As<Value>();
    arguments.push_back({operand->type, value != nullptr ? std::optional(*value) : std::nullopt});
  }
  const bool is_spelled = signature.spark_spelling && is_native(signature.result) &&
                          std::ranges::all_of(signature.parameters, is_native);
  std::string spelling = is_spelled ? signature.spark_spelling(arguments) : "";
  if (!spelling.empty()) return spelling;
  const std::string& name = signature.function->name();
  throw Declined(fmt::format(
      "{}({})", name.substr(name.starts_with('$') ? 1 : 0),
      fmt::join(arguments | std::views::transform(&functions::ArgumentInfo::type), ", ")));
}

std::vector<std::string> SqlWriter::SqlOfAll(const plan::Exprs& exprs) {
  std::vector<std::string> all;
  all.reserve(exprs.size());
  for (const ExprPtr& expr : exprs) all.push_back(Sql(expr));
  return all;
}

std::string SqlWriter::Spelled(std::string_view spelling, const plan::Exprs& operands, bool safe) {
  if (spelling.find("->") != std::string_view::npos) RequireNoSubquery(operands);
  std::vector<std::string> arguments = SqlOfAll(operands);
  const auto is_costly = [&](size_t i) {
    const bool is_scalar = operands[i]->As<Value>() != nullptr && !operands[i]->type.is(kArray);
    return arguments[i].size() > kMaxRepeatedBytes && !is_scalar && Repeats(spelling, i);
  };
  if (std::ranges::any_of(operands, plan::HasSubquery) ||
      std::ranges::none_of(std::views::iota(size_t{0}, operands.size()), is_costly)) {
    return Spell(spelling, arguments, safe);
  }
  const std::string name = TemporaryName();
  std::vector<std::string> bound;
  for (size_t i = 0; i < operands.size(); ++i) {
    if (!is_costly(i)) continue;
    const std::string field = fmt::format("f{}", bound.size());
    bound.push_back(fmt::format("'{}', {}", field, arguments[i]));
    arguments[i] = fmt::format("{}.{}", name, field);
  }
  return LetSql(name, fmt::format("named_struct({})", fmt::join(bound, ", ")),
                Spell(spelling, arguments, safe));
}

// Spark holds NaN to be greatest and equal to itself, and NULL fields to be equal. Adding zero
// keeps a comparison from Parquet's statistics, which leave out NaN and tell the zeros apart.
std::string SqlWriter::ComparisonSql(const plan::Expr& expr, std::string_view symbol) {
  const ExprPtr& a = expr.operands[0];
  const ExprPtr& b = expr.operands[1];
  const bool is_total = expr.Is(Operator::kNotDistinct);
  if (a->type.is(kStruct) && !is_total) {
    Carrier(a->type);
    plan::Exprs fields;
    for (size_t i = 0; i < a->type.fields().size(); ++i) {
      fields.push_back(plan::Compare(Operator::kEqual, plan::Field(a, i), plan::Field(b, i)));
    }
    return Sql(plan::And(std::move(fields)));
  }
  if (a->type.is(kArray) && !is_total) throw Declined("a comparison of arrays");
  if (!a->type.is(kFloat64)) return fmt::format("({} {} {})", Sql(a), symbol, Sql(b));
  const std::string_view guard =
      is_total || IsNumber(b) ? "" : " AND (NOT isnan($2) OR $1 IS NULL)";
  return Spelled(fmt::format("($1 + 0D {} $2 + 0D{})", symbol, guard), expr.operands);
}

std::string SqlWriter::InSql(const plan::Expr& expr) {
  const ExprPtr& value = expr.operands[0];
  const plan::Exprs candidates(expr.operands.begin() + 1, expr.operands.end());
  if (!value->type.is(kFloat64) && !value->type.is(kStruct)) {
    return fmt::format("({} IN ({}))", Sql(value), fmt::join(SqlOfAll(candidates), ", "));
  }
  plan::Exprs equalities;
  for (const ExprPtr& candidate : candidates) {
    equalities.push_back(plan::Compare(Operator::kEqual, value, candidate));
  }
  return Sql(plan::Or(std::move(equalities)));
}

std::string SqlWriter::OperatorSql(const plan::Expr& expr, Operator op) {
  const plan::Exprs& operands = expr.operands;
  std::vector<std::string> parts;
  switch (op) {
    case Operator::kAnd:
    case Operator::kOr:
      return fmt::format("({})",
                         fmt::join(SqlOfAll(operands), op == Operator::kAnd ? " AND " : " OR "));
    case Operator::kNot:
      return fmt::format("(NOT {})", Sql(operands[0]));
    case Operator::kIsNull:
      return fmt::format("({} IS NULL)", Sql(operands[0]));
    case Operator::kEqual:
      return ComparisonSql(expr, "=");
    case Operator::kLess:
      return ComparisonSql(expr, "<");
    case Operator::kLessOrEqual:
      return ComparisonSql(expr, "<=");
    case Operator::kNotDistinct:
      return ComparisonSql(expr, "<=>");
    case Operator::kIn:
      return InSql(expr);
    case Operator::kCase:
      for (size_t i = 0; i + 1 < operands.size(); i += 2) {
        parts.push_back(fmt::format("WHEN {} THEN {}", Sql(operands[i]), Sql(operands[i + 1])));
      }
      return fmt::format("(CASE {} ELSE {} END)", fmt::join(parts, " "), Sql(operands.back()));
    case Operator::kCoalesce:
      return fmt::format("coalesce({})", fmt::join(SqlOfAll(operands), ", "));
    case Operator::kMakeArray:
      return Typed(fmt::format("array({})", fmt::join(SqlOfAll(operands), ", ")), expr.type);
    case Operator::kMakeStruct:
      for (const ExprPtr& field : operands) {
        parts.push_back(fmt::format("'f{}', {}", parts.size(), Sql(field)));
      }
      return fmt::format("named_struct({})", fmt::join(parts, ", "));
  }
  throw Declined("an operator");
}

std::string SqlWriter::ForEachSql(const plan::Expr& expr, const plan::ForEach& each) {
  RequireNoSubquery(expr.operands);
  const std::string array = Sql(expr.operands[0]);
  std::string body = Sql(expr.operands[1]);
  std::string parameters = ColumnName(each.element);
  if (each.offset) {
    const std::string place = TemporaryName();
    body = LetSql(ColumnName(*each.offset), Typed(place, kInt64), body);
    parameters = fmt::format("({}, {})", parameters, place);
  }
  return fmt::format("{}({}, {} -> {})",
                     each.kind == plan::ForEach::kFilter ? "filter" : "transform", array,
                     parameters, body);
}

// Spark's IN tells NULL from FALSE only as a whole condition of a filter.
std::string SqlWriter::ConditionSql(const ExprPtr& condition) {
  std::vector<std::string> parts;
  for (const ExprPtr& conjunct : plan::Conjuncts(condition)) {
    const bool negates = conjunct->Is(Operator::kNot);
    const ExprPtr& test = negates ? conjunct->operands[0] : conjunct;
    if (!IsInSubquery(test) || plan::HasSubquery(test->operands[0])) {
      parts.push_back(Sql(conjunct));
      continue;
    }
    parts.push_back(fmt::format("{} {}IN {}", Sql(test->operands[0]), negates ? "NOT " : "",
                                SubquerySql(*test->As<plan::Subquery>())));
  }
  return fmt::to_string(fmt::join(parts, " AND "));
}

std::string SqlWriter::SubquerySql(const plan::Subquery& subquery) {
  const auto& [kind, relation, column] = subquery;
  if (!IsPlainlyCorrelated(relation, kind == plan::Subquery::kScalar)) {
    throw Declined("a correlated subquery of this shape");
  }
  return '(' +
         Select(relation, kind == plan::Subquery::kExists ? std::vector<plan::Column>{}
                                                          : std::vector{column}) +
         ')';
}

std::string SqlWriter::Sql(const ExprPtr& expr) {
  Carrier(expr->type);
  const plan::Exprs& operands = expr->operands;
  std::string sql = Match(
      expr->node,
      [](const Value& value) {
        if (plan::IsNegativeZero(value)) throw Declined("the constant -0.0");
        return Literal(value.cell());
      },
      [](const plan::Column& column) { return ColumnName(column); },
      [&](const plan::Call& call) {
        if (call.signature->function->kind() == functions::FunctionKind::kAggregate) {
          RequireNoSubquery(operands);
          return ElementsAggregateSql(*expr);
        }
        return Typed(Spelled(SpellingOf(*call.signature, operands), operands, call.safe),
                     expr->type);
      },
      [&](Operator op) { return OperatorSql(*expr, op); },
      [&](const plan::GetField& field) {
        return fmt::format("({}).f{}", Sql(operands[0]), field.index);
      },
      [&](const plan::Let& let) {
        constexpr size_t kMaxRepeatedNodes = 8;
        if (plan::IsRepeatable(operands[0], kMaxRepeatedNodes) || plan::HasSubquery(expr)) {
          return Sql(plan::Substitute(operands[1], {{let.column.id, operands[0]}}));
        }
        return LetSql(ColumnName(let.column), Sql(operands[0]), Sql(operands[1]));
      },
      [&](const plan::ForEach& each) { return ForEachSql(*expr, each); },
      [&](const plan::Subquery& subquery) {
        std::string select = SubquerySql(subquery);
        if (subquery.kind == plan::Subquery::kExists) return fmt::format("(EXISTS {})", select);
        if (subquery.kind != plan::Subquery::kIn) return select;
        if (plan::HasSubquery(operands[0])) throw Declined("a subquery before IN");
        return fmt::format(
            "(CASE WHEN {0} IN {1} THEN TRUE WHEN ({0} IS NULL AND EXISTS {1}) OR "
            "EXISTS (SELECT * FROM {1} WHERE o0 IS NULL) THEN NULL ELSE FALSE END)",
            Sql(operands[0]), select);
      });
  if (sql.size() > kMaxExpressionBytes) throw Declined("the size of an expression");
  return sql;
}

}  // namespace dremlin::spark

// Aggregates, windows and sort keys.
#include "engine/duckdb/lone_state.h"
#include "engine/duckdb/sql_writer.h"
#include "sql/plan/traversal.h"
#include "sql/rewrite/grouping_sets.h"

namespace dremlin::engine {
namespace {

// What the accumulator gives for no rows.
Value EmptyResult(const functions::Accumulator& accumulator, const Type& type) {
  const LoneState state(accumulator);
  return Value::Build(type, [&](Output out) { accumulator.finish(state.get(), out); });
}

// Has `write` spell each call in braces, from its name and the text of its operands.
std::string SpellAggregate(
    std::string_view spelling, const std::vector<std::string>& arguments,
    const std::function<std::string(std::string_view, std::string_view)>& write) {
  std::string sql;
  for (size_t start = spelling.find('{'); start != std::string_view::npos;
       start = spelling.find('{')) {
    const size_t open = spelling.find('(', start);
    const size_t close = spelling.find(")}", start);
    sql += Spell(spelling.substr(0, start), arguments);
    sql += write(spelling.substr(start + 1, open - start - 1),
                 spelling.substr(open + 1, close - open - 1));
    spelling.remove_prefix(close + 2);
  }
  return sql + Spell(spelling, arguments);
}

// Whether it ends before it starts, as in 0 PRECEDING AND 1 PRECEDING.
bool IsEmpty(const plan::Frame& frame) {
  const auto& [is_range, start, end] = frame;
  if (!start.offset || !end.offset || start.kind != end.kind) return false;
  const auto order =
      start.offset->As<Value>()->As<int64_t>() <=> end.offset->As<Value>()->As<int64_t>();
  return start.kind == plan::FrameBound::kPreceding ? order < 0 : order > 0;
}

std::string DirectionSql(const plan::SortKey& key) {
  return fmt::format("{} NULLS {}", key.descending ? "DESC" : "ASC",
                     key.nulls_first ? "FIRST" : "LAST");
}

// A number that sorts as the float does in BigQuery, where NaN is least. DuckDB holds it to be
// greatest, and is also faster at comparing integers.
int64_t FloatOrder(double number) noexcept {
  if (std::isnan(number)) return -std::numeric_limits<int64_t>::max();
  const auto magnitude = std::bit_cast<int64_t>(std::abs(number));
  return number < 0 ? -magnitude : magnitude;
}

// The operand of an aggregate of elements, without the steps that only remove NULLs.
plan::ExprPtr WithItsNulls(plan::ExprPtr array) {
  if (!array->Is(plan::Operator::kCoalesce) || array->operands.size() != 2) return array;
  const Value* fallback = array->operands[1]->As<Value>();
  if (fallback == nullptr || fallback->is_null() || fallback->cell().size() > 0) return array;
  array = array->operands[0];
  const auto* each = array->As<plan::ForEach>();
  const bool drops_nulls =
      each != nullptr && each->kind == plan::ForEach::kFilter &&
      plan::AreSame(array->operands[1], plan::IsNotNull(plan::Ref(each->element)));
  return drops_nulls ? array->operands[0] : array;
}

}  // namespace

// DuckDB gives an aggregate of only outer columns to the outer query, and takes none in a window.
plan::Relation SqlWriter::WithLocalOperands(const plan::Relation& relation) {
  plan::Relation local = relation;
  std::vector<plan::Computed> computed;
  const auto make_column = [&](plan::ExprPtr& expr) {
    const auto known =
        std::ranges::find_if(computed, [&](auto& c) { return plan::AreSame(c.value, expr); });
    expr = plan::Ref(known != computed.end()
                         ? known->column
                         : computed.emplace_back(TemporaryColumn(expr->type), expr).column);
  };
  const plan::ColumnIds inputs =
      subquery_depth_ > 0 ? plan::OutputColumns(relation.inputs[0]) : plan::ColumnIds{};
  plan::ForEachExpr(local, [&](plan::ExprPtr& expr) {
    if (expr->As<Value>() != nullptr) return;
    const bool is_outer = subquery_depth_ > 0 && !plan::Includes(inputs, plan::FreeColumns(expr));
    // A spelling may repeat its argument.
    if (is_outer || plan::IsVolatile(expr) || plan::HasSubquery(expr)) make_column(expr);
  });
  if (auto* aggregate = std::get_if<plan::Aggregate>(&local.node)) {
    plan::ColumnIds seen;
    for (plan::Computed& key : aggregate->keys) {
      const auto* column = key.value->As<plan::Column>();
      if (column != nullptr && seen.insert(column->id).second) continue;
      // The same value twice must be two keys. Columns of one projection cannot name each other.
      const auto defined = std::ranges::find_if(
          computed, [&](auto& c) { return column && c.column.id == column->id; });
      const plan::ExprPtr value = defined != computed.end() ? defined->value : key.value;
      key.value = plan::Ref(computed.emplace_back(TemporaryColumn(value->type), value).column);
    }
  }
  local.inputs[0] = plan::Extend(local.inputs[0], std::move(computed));
  return local;
}

std::string SqlWriter::OrderedValueSql(const plan::ExprPtr& value) {
  if (!value->type.is(kFloat64)) return Sql(value);
  return KernelSql({.kernel = functions::KernelOf<FloatOrder>(), .result = kInt64}, {value});
}

std::string SqlWriter::SortKeysSql(const std::vector<plan::SortKey>& keys, bool widens) {
  std::vector<std::string> parts;
  for (const plan::SortKey& key : keys) {
    const std::string sql = OrderedValueSql(key.value);
    parts.push_back(fmt::format("{} {}", widens ? fmt::format("CAST({} AS HUGEINT)", sql) : sql,
                                DirectionSql(key)));
  }
  return parts.empty() ? "" : fmt::format(" ORDER BY {}", fmt::join(parts, ", "));
}

std::string SqlWriter::JointKeySql(const std::vector<plan::SortKey>& keys) {
  std::vector<std::string> parts;
  for (const plan::SortKey& key : keys) {
    parts.push_back(fmt::format("{}, '{}'", OrderedValueSql(key.value), DirectionSql(key)));
  }
  return fmt::format("create_sort_key({})", fmt::join(parts, ", "));
}

std::string SqlWriter::AggregateSql(const plan::AggregateCall& call, const Type& type,
                                    bool ignore_nulls, const std::string& over) {
  const functions::Signature& signature = *call.signature;
  std::string spelling = signature.duckdb_spelling;
  if (spelling.empty()) {
    CallSite site{
        .accumulator = signature.accumulator, .result = type, .user_function = call.user_function};
    for (const plan::ExprPtr& argument : call.arguments) site.arguments.push_back(argument->type);
    spelling = fmt::format("{{accumulate({}, $*)}}", bindings_.Address(std::move(site)));
  }
  std::vector<plan::SortKey> order_by = call.order_by;
  std::vector<std::string> arguments = SqlOfAll(call.arguments);
  if (signature.function->name() == "$FIRST_FEW") {
    arguments.push_back(JointKeySql(std::exchange(order_by, {})));
  }
  std::erase_if(order_by,
                [](const plan::SortKey& key) { return key.value->As<Value>() != nullptr; });
  const std::string ending = fmt::format(
      "{}{}){}{}", SortKeysSql(order_by), ignore_nulls ? " IGNORE NULLS" : "",
      call.filter ? fmt::format(" FILTER (WHERE {})", ConditionSql(call.filter)) : "", over);
  const auto write = [&](std::string_view name, std::string_view operands) {
    const bool adds_distinct = call.distinct && !operands.starts_with("DISTINCT");
    return fmt::format("{}({}{}{}", name, adds_distinct ? "DISTINCT " : "",
                       Spell(operands, arguments), ending);
  };
  return Typed(SpellAggregate(spelling, arguments, write), type);
}

std::string SqlWriter::ElementsAggregateSql(const plan::Expr& call) {
  const functions::Signature& signature = *call.As<plan::Call>()->signature;
  plan::Exprs operands = call.operands;
  operands[0] = WithItsNulls(operands[0]);
  if (signature.duckdb_spelling.empty()) {
    return KernelSql({.accumulator = signature.accumulator, .result = call.type}, operands);
  }
  std::vector<std::string> arguments = SqlOfAll(operands);
  const std::string element = ColumnName(TemporaryColumn(kBool).id);
  const std::string array = std::exchange(arguments[0], element);
  // A spelling may use the array several times, and the engine then computes it once.
  const auto write = [&](std::string_view name, std::string_view operands) {
    const size_t end = std::min(operands.find(", $2"), operands.size());
    const std::string value = Spell(operands.substr(0, end), arguments);
    return fmt::format(
        "list_aggregate({}, '{}'{})",
        value == element ? array
                         : fmt::format("list_transform({}, lambda {}: {})", array, element, value),
        name, Spell(operands.substr(end), arguments));
  };
  return Typed(SpellAggregate(signature.duckdb_spelling, arguments, write), call.type);
}

// For an outer row without any inner one, DuckDB gives an aggregate its row only if it has a COUNT,
// and knows only what that gives.
std::string SqlWriter::TotalOfSubquerySql(const plan::Aggregate::Output& total) {
  const auto& [column, call] = total;
  const std::string sql = AggregateSql(call, column.type, false, "");
  if (!call.signature->duckdb_spelling.empty()) {
    return fmt::format("CASE WHEN count_star() >= 0 THEN {} END", sql);
  }
  return fmt::format("CASE WHEN count_star() = 0 THEN {} ELSE {} END",
                     Constant(EmptyResult(call.signature->accumulator, column.type)), sql);
}

SqlWriter::Block SqlWriter::Lower(const plan::Aggregate& written, const plan::Relation& relation) {
  const bool is_correlated =
      subquery_depth_ > 0 &&
      !plan::FreeColumns(std::make_shared<const plan::Relation>(relation)).empty();
  if (is_correlated && std::ranges::any_of(written.grouping_sets, &std::vector<size_t>::empty)) {
    return BlockOf(sql::UnionOfGroupingSets(written, relation.inputs[0]));
  }
  if (const plan::RelationPtr shared = WithSharedJsonWalks(relation)) return BlockOf(shared);
  const plan::Relation local = WithLocalOperands(relation);
  const plan::Aggregate& aggregate = *local.As<plan::Aggregate>();
  Block block = Settled(local.inputs[0]);
  std::vector<std::string> keys;
  for (const auto& [column, value] : aggregate.keys)
    block.computed[column.id] = keys.emplace_back(Sql(value));
  for (const plan::Aggregate::Output& output : aggregate.aggregates) {
    block.computed[output.column.id] =
        is_correlated && keys.empty() ? TotalOfSubquerySql(output)
                                      : AggregateSql(output.call, output.column.type, false, "");
  }
  for (const auto& [column, key] : aggregate.groupings)
    block.computed[column.id] = fmt::format("GROUPING({})", keys[key]);
  if (block.computed.empty()) block.computed[TemporaryColumn(kInt64).id] = "count_star()";

  std::vector<std::string> sets;
  for (const std::vector<size_t>& set : aggregate.grouping_sets) {
    sets.push_back(fmt::format(
        "({})",
        fmt::join(set | std::views::transform([&](size_t key) { return keys[key]; }), ", ")));
  }
  if (!sets.empty()) {
    block.tail = fmt::format(" GROUP BY GROUPING SETS ({})", fmt::join(sets, ", "));
  } else if (!keys.empty()) {
    block.tail = fmt::format(" GROUP BY {}", fmt::join(keys, ", "));
  }
  block.stage = Block::kComputed;
  block.is_grouped = true;
  block.is_row_wise = false;
  return block;
}

std::string SqlWriter::WindowSql(const plan::Window::Output& function) {
  const std::optional<plan::Frame>& frame = function.frame;
  // An offset from an INT64 key must not overflow.
  const bool widens = frame && frame->is_range && (frame->start.offset || frame->end.offset);
  const auto bound = [&](const plan::FrameBound& edge) -> std::string {
    constexpr std::array kKinds = {"UNBOUNDED PRECEDING", "PRECEDING", "CURRENT ROW", "FOLLOWING",
                                   "UNBOUNDED FOLLOWING"};
    if (!edge.offset) return kKinds[edge.kind];
    const Value* offset = edge.offset->As<Value>();
    // DuckDB splits peers at "0 FOLLOWING AND" and at "AND 0 PRECEDING".
    if (frame->is_range && offset != nullptr && offset->As<int64_t>() == 0)
      return &edge == &frame->start ? "0 PRECEDING" : "0 FOLLOWING";
    if (frame->is_range || offset == nullptr)
      return fmt::format("{} {}", Sql(edge.offset), kKinds[edge.kind]);
    constexpr int64_t kPastAllRows = int64_t{1} << 50;
    return fmt::format("{} {}", std::min(offset->As<int64_t>(), kPastAllRows), kKinds[edge.kind]);
  };
  std::string window;
  if (!function.partition_by.empty()) {
    window = fmt::format("PARTITION BY {}", fmt::join(SqlOfAll(function.partition_by), ", "));
  }
  window += SortKeysSql(function.order_by, widens);
  if (frame && frame->is_range && IsEmpty(*frame)) {
    // Only rows with a NULL key, which are each other's peers, are in such a frame.
    window += " RANGE BETWEEN 2 FOLLOWING AND 1 FOLLOWING";
  } else if (frame) {
    window += fmt::format(" {} BETWEEN {} AND {}", frame->is_range ? "RANGE" : "ROWS",
                          bound(frame->start), bound(frame->end));
  }
  // DuckDB's COUNT(*) is negative where a frame ends before it starts.
  const bool counts_frame =
      frame && frame->start.offset && frame->end.offset && function.call.arguments.empty();
  return AggregateSql(
      counts_frame ? plan::BuiltinAggregate("COUNT", {plan::Bool(true)}) : function.call,
      function.column.type, function.ignore_nulls, fmt::format(" OVER ({})", window));
}

SqlWriter::Block SqlWriter::Lower(const plan::Window& /*window*/, const plan::Relation& relation) {
  const plan::Relation local = WithLocalOperands(relation);
  Block block = Settled(local.inputs[0]);
  for (const plan::Window::Output& function : local.As<plan::Window>()->functions) {
    block.computed[function.column.id] = WindowSql(function);
  }
  block.stage = Block::kComputed;
  return block;
}

}  // namespace dremlin::engine

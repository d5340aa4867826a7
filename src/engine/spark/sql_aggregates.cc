// Aggregates, windows and sort keys.
#include "engine/spark/declined.h"
#include "engine/spark/repeatability.h"
#include "engine/spark/spelling.h"
#include "engine/spark/sql_writer.h"
#include "engine/spark/values.h"
#include "functions/spark/arrays.h"
#include "sql/rewrite/grouping_sets.h"

namespace dremlin::spark {
namespace {

using CallWriter = std::function<std::string(std::string_view name, const std::string& operands)>;

// Has `write` spell each call in braces, from its name and its operands.
std::string SpellAggregate(std::string_view spelling, const std::vector<std::string>& arguments,
                           const CallWriter& write) {
  std::string sql;
  for (size_t start = 0; (start = spelling.find('{')) != std::string_view::npos;) {
    const size_t open = spelling.find('(', start);
    const size_t close = spelling.find(")}", start);
    sql += Spell(spelling.substr(0, start), arguments);
    sql += write(spelling.substr(start + 1, open - start - 1),
                 Spell(spelling.substr(open + 1, close - open - 1), arguments));
    spelling.remove_prefix(close + 2);
  }
  return sql + Spell(spelling, arguments);
}

std::string BoundSql(const plan::FrameBound& bound) {
  constexpr std::array kKinds = {"UNBOUNDED PRECEDING", "PRECEDING", "CURRENT ROW", "FOLLOWING",
                                 "UNBOUNDED FOLLOWING"};
  // Spark adds offsets in 32 bits.
  constexpr int64_t kMaxOffset = 1'000'000'000;
  if (!bound.offset) return kKinds.at(bound.kind);
  const Value* offset = bound.offset->As<Value>();
  if (offset == nullptr || !offset->type().is(kInt64) || offset->As<int64_t>() > kMaxOffset) {
    throw Declined("this window frame");
  }
  return fmt::format("{} {}", offset->As<int64_t>(), kKinds.at(bound.kind));
}

}  // namespace

// NaN is least in BigQuery and greatest in Spark, so floats sort negated, the other way.
std::string SqlWriter::SortKeysSql(const std::vector<plan::SortKey>& keys, Operands& operands) {
  std::vector<std::string> parts;
  for (const auto& [value, descending, nulls_first] : keys) {
    const Type& type = value->type;
    if (type.is(kStruct) || type.is(kArray)) throw Declined(fmt::format("an order of {}", type));
    parts.push_back(fmt::format(
        "{}{} {} NULLS {}", type.is(kFloat64) ? "-" : "", operands.Add(value),
        descending != type.is(kFloat64) ? "DESC" : "ASC", nulls_first ? "FIRST" : "LAST"));
  }
  return parts.empty() ? "" : fmt::format(" ORDER BY {}", fmt::join(parts, ", "));
}

// Each row is collected as a struct, since Spark would leave out a NULL, and sorted afterwards.
std::string SqlWriter::ListSql(const plan::AggregateCall& call, const std::string& value,
                               Operands& operands, const Clauses& clauses) {
  std::string fields = "'f0', " + value;
  std::vector<functions::spark::Order> keys;
  const auto add_key = [&](const std::string& column, functions::spark::Order order) {
    keys.push_back(std::move(order));
    fields += fmt::format(", 'f{}', {}", keys.size(), column);
  };
  for (const auto& [key, descending, nulls_first] : call.order_by) {
    add_key(operands.Add(key), {key->type, descending, nulls_first});
  }
  // Rows that tie keep the order in which they came, as they do locally.
  if (clauses.may_number_rows) add_key(operands.Position(), {kInt64});
  const std::string rows =
      fmt::format("collect_list(IF({}, named_struct({}), NULL)){}",
                  call.filter ? operands.Add(call.filter) : "TRUE", fields, clauses.over);
  const std::string values = functions::spark::Sorted(rows, keys);
  if (values.empty() || (call.distinct && call.arguments[0]->type.Contains(kFloat64))) {
    throw Declined(fmt::format("this {}", call.signature->function->name()));
  }
  return fmt::format("IF(size({}) > 0, {}({}), NULL)", rows, call.distinct ? "array_distinct" : "",
                     values);
}

std::string SqlWriter::AggregateSql(const plan::AggregateCall& call, const Type& type,
                                    Operands& operands, const Clauses& clauses) {
  const std::string spelling = SpellingOf(*call.signature, call.arguments);
  const bool is_window = !clauses.over.empty();
  if (is_window && call.distinct) throw Declined("DISTINCT in a window");
  std::vector<std::string> arguments;
  for (const plan::ExprPtr& argument : call.arguments) {
    const bool is_constant = argument->As<Value>() != nullptr;
    arguments.push_back(is_constant ? Sql(argument) : operands.Add(argument));
  }
  const auto write = [&](std::string_view name, const std::string& values) {
    if (name == "list") return ListSql(call, values, operands, clauses);
    const std::string filter = call.filter ? operands.Add(call.filter) : "";
    if (is_window && !filter.empty()) throw Declined("a window that skips NULLs");
    return fmt::format("{}({}{}){}{}{}", name,
                       call.distinct && !values.starts_with("DISTINCT") ? "DISTINCT " : "", values,
                       filter.empty() ? "" : fmt::format(" FILTER (WHERE {})", filter),
                       clauses.ignore_nulls ? " IGNORE NULLS" : "", clauses.over);
  };
  return Typed(SpellAggregate(spelling, arguments, write), type);
}

// The array has no NULLs, and is not NULL.
std::string SqlWriter::ElementsAggregateSql(const plan::Expr& call) {
  static const std::map<std::string_view, std::string_view> kReductions = {
      {"any_value", "a"},        {"bit_and", "a & b"},    {"bit_or", "a | b"},
      {"bit_xor", "a ^ b"},      {"bool_and", "a AND b"}, {"bool_or", "a OR b"},
      {"max", "greatest(a, b)"}, {"min", "least(a, b)"},  {"sum", "a + b"}};
  plan::Exprs operands = call.operands;
  operands[0] = plan::Null(operands[0]->type.element());
  const std::string spelling = SpellingOf(*call.As<plan::Call>()->signature, operands);
  const std::string array = TemporaryName();
  std::vector<std::string> arguments = SqlOfAll(operands);
  arguments[0] = "element";
  const auto write = [&](std::string_view name, const std::string& value) {
    std::string values =
        name == "any_value" ? array : fmt::format("transform({}, element -> {})", array, value);
    if (name == "list") return values;
    if (name == "count") return fmt::format("size(array_compact({}))", values);
    return LetSql("v", values,
                  fmt::format("aggregate(slice(v, 2, size(v)), get(v, 0), (a, b) -> {})",
                              kReductions.at(name)));
  };
  return Typed(LetSql(array, Sql(call.operands[0]), SpellAggregate(spelling, arguments, write)),
               call.type);
}

// Spark's own GROUPING SETS gives no total for no rows.
std::string SqlWriter::GroupingSetsSql(const plan::Aggregate& aggregate,
                                       const plan::RelationPtr& input) {
  constexpr size_t kMaxSets = 16;
  if (aggregate.grouping_sets.size() > kMaxSets) throw Declined("so many grouping sets");
  if (!GivesSameRowsEachTime(input)) throw Declined("grouping sets of rows that may vary");
  return Sql(sql::UnionOfGroupingSets(aggregate, input));
}

std::string SqlWriter::Lower(const plan::Aggregate& aggregate, const plan::RelationPtr& relation) {
  if (!aggregate.grouping_sets.empty()) return GroupingSetsSql(aggregate, relation->inputs[0]);
  const std::string input = Sql(relation->inputs[0]);
  Operands operands(*this);
  std::vector<std::string> keys;
  std::vector<std::string> list;
  for (const auto& [column, value] : aggregate.keys) {
    const std::string& key = keys.emplace_back(operands.Add(value));
    // As a key, Spark turns -0.0 into 0.0.
    list.push_back(Define(ColumnName(column),
                          column.type.Contains(kFloat64) ? fmt::format("first({})", key) : key));
  }
  const Clauses clauses{.may_number_rows = plan::FreeColumns(relation).empty()};
  for (const auto& [column, call] : aggregate.aggregates) {
    list.push_back(Define(ColumnName(column), AggregateSql(call, column.type, operands, clauses)));
  }
  for (const auto& [column, key] : aggregate.groupings) {
    list.push_back(Define(ColumnName(column), "0L"));
  }
  if (keys.empty() && aggregate.aggregates.empty()) list.emplace_back("count(1)");
  return fmt::format("SELECT {} FROM ({}){}{}", fmt::join(list, ", "), operands.Over(input),
                     keys.empty() ? "" : " GROUP BY ", fmt::join(keys, ", "));
}

std::string SqlWriter::WindowSql(const plan::Window::Output& function, Operands& operands) {
  const std::optional<plan::Frame>& frame = function.frame;
  std::vector<std::string> keys;
  for (const plan::ExprPtr& key : function.partition_by) keys.push_back(operands.Add(key));
  std::string window = keys.empty() ? "" : fmt::format("PARTITION BY {}", fmt::join(keys, ", "));
  window += SortKeysSql(function.order_by, operands);
  const functions::Function& declared = *function.call.signature->function;
  const bool counts_rows = frame && !frame->is_range;
  const bool has_no_order = function.order_by.empty();
  const bool is_ordered = counts_rows || declared.kind() == functions::FunctionKind::kWindow ||
                          declared.has(functions::kOrderAndLimit);
  if (has_no_order && is_ordered) window += " ORDER BY " + operands.Position();
  if (frame && (counts_rows || !has_no_order)) {
    window += fmt::format(" {} BETWEEN {} AND {}", counts_rows ? "ROWS" : "RANGE",
                          BoundSql(frame->start), BoundSql(frame->end));
  } else if (has_no_order && is_ordered && !declared.has(functions::kNoWindowFrame)) {
    window += " ROWS BETWEEN UNBOUNDED PRECEDING AND UNBOUNDED FOLLOWING";
  }
  return AggregateSql(function.call, function.column.type, operands,
                      {.ignore_nulls = function.ignore_nulls, .over = " OVER (" + window + ')'});
}

std::string SqlWriter::Lower(const plan::Window& window, const plan::RelationPtr& relation) {
  const std::string input = Sql(relation->inputs[0]);
  Operands operands(*this);
  std::vector<std::string> list;
  for (const plan::Window::Output& function : window.functions) {
    list.push_back(Define(ColumnName(function.column), WindowSql(function, operands)));
  }
  return fmt::format("SELECT *, {} FROM ({})", fmt::join(list, ", "), operands.Over(input));
}

}  // namespace dremlin::spark

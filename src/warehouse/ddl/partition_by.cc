#include "warehouse/ddl/partition_by.h"

#include "base/ascii.h"
#include "sql/syntax/token.h"
#include "warehouse/query/query.h"

namespace dremlin::warehouse::ddl {
namespace {

namespace ast = sql::ast;

struct KeyColumn {
  std::string name;  // Empty for a pseudocolumn.
  TypeKind kind;
};

std::string_view BareName(const ast::Expr& expression) {
  const auto* path = expression.As<ast::Path>();
  return path && path->names.size() == 1 ? path->names[0].name : std::string_view();
}

std::optional<KeyColumn> KeyColumnOf(const ast::Expr& expression, const Table& table) {
  const std::string_view name = BareName(expression);
  if (name.empty()) return std::nullopt;
  if (EqualsIgnoreCase(name, "_PARTITIONDATE")) return KeyColumn{"", kDate};
  if (EqualsIgnoreCase(name, "_PARTITIONTIME")) return KeyColumn{"", kTimestamp};
  const std::optional<size_t> index = FindField(table.schema, name);
  if (!index) throw error::At(expression.position, "Unrecognized name: {}", name);
  return KeyColumn{table.schema[*index].name, table.schema[*index].type().kind()};
}

std::optional<Partitioning> RangeOf(const Context& context, const KeyColumn& column,
                                    const ast::Expr& buckets) {
  const auto* call = buckets.As<ast::Call>();
  if (column.kind != kInt64 || !call ||
      !EqualsIgnoreCase(call->name.ToString(), "GENERATE_ARRAY") || call->arguments.size() < 2 ||
      call->arguments.size() > 3) {
    return std::nullopt;
  }
  std::array<int64_t, 3> bounds = {0, 0, 1};
  for (size_t i = 0; i < call->arguments.size(); ++i) {
    const Value bound = Evaluate(context, *call->arguments[i].value, kInt64);
    if (bound.is_null()) return std::nullopt;
    bounds[i] = bound.As<int64_t>();
  }
  return RangePartitioning{column.name, bounds[0], bounds[1], bounds[2]};
}

std::optional<Partitioning> PartitioningOfCall(const Context& context, const ast::Call& call,
                                               const Table& table) {
  if (call.arguments.empty()) return std::nullopt;
  const std::optional<KeyColumn> column = KeyColumnOf(*call.arguments[0].value, table);
  if (!column) return std::nullopt;
  const std::string function = ToUpper(call.name.ToString());
  const bool has_time = column->kind == kTimestamp || column->kind == kDatetime;
  if (function == "DATE" && call.arguments.size() == 1 && has_time) {
    return TimePartitioning{PartitionUnit::kDay, column->name};
  }
  if (call.arguments.size() != 2) return std::nullopt;
  const ast::Expr& second = *call.arguments[1].value;
  if (function == "RANGE_BUCKET") return RangeOf(context, *column, second);
  // Each of these takes any of the three types.
  const bool truncates =
      function == "DATE_TRUNC" || function == "DATETIME_TRUNC" || function == "TIMESTAMP_TRUNC";
  const std::optional<PartitionUnit> unit = PartitionUnitNamed(ToUpper(BareName(second)));
  if (truncates && unit && (has_time || (column->kind == kDate && unit != PartitionUnit::kHour))) {
    return TimePartitioning{*unit, column->name};
  }
  return std::nullopt;
}

}  // namespace

Partitioning PartitioningOf(const Context& context, const ast::Expr& expression,
                            const Table& table) {
  if (const auto* call = expression.As<ast::Call>()) {
    if (auto partitioning = PartitioningOfCall(context, *call, table)) return *partitioning;
  } else if (const auto column = KeyColumnOf(expression, table); column && column->kind == kDate) {
    return TimePartitioning{PartitionUnit::kDay, column->name};
  }
  throw error::InvalidQuery(
      "PARTITION BY expression must be _PARTITIONDATE, DATE(_PARTITIONTIME), "
      "DATE(<timestamp_column>), DATE(<datetime_column>), DATETIME_TRUNC(<datetime_column>, "
      "DAY/HOUR/MONTH/YEAR), a DATE column, TIMESTAMP_TRUNC(<timestamp_column>, "
      "DAY/HOUR/MONTH/YEAR), DATE_TRUNC(<date_column>, MONTH/YEAR), or "
      "RANGE_BUCKET(<int64_column>, "
      "GENERATE_ARRAY(<int64_value>, <int64_value>[, <int64_value>]))");
}

std::string PartitionByText(const Table& table) {
  if (const auto* range = std::get_if<RangePartitioning>(&table.partitioning)) {
    return fmt::format("RANGE_BUCKET({}, GENERATE_ARRAY({}, {}, {}))",
                       sql::QuoteName(range->column), range->start, range->end, range->interval);
  }
  const auto& time = std::get<TimePartitioning>(table.partitioning);
  const std::optional<size_t> index = FindField(table.schema, time.column);
  std::string column = index ? sql::QuoteName(time.column) : "_PARTITIONTIME";
  const TypeKind kind = index ? table.schema[*index].kind : kTimestamp;
  if (time.unit != PartitionUnit::kDay) {
    return fmt::format("{}_TRUNC({}, {})", KindName(kind), column, PartitionUnitName(time.unit));
  }
  return kind == kDate ? column : fmt::format("DATE({})", column);
}

}  // namespace dremlin::warehouse::ddl

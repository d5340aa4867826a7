// The built-in table functions. Those that compute are written in GoogleSQL, over a table `input`
// whose columns are renamed c0, c1 and so on.
#include "base/ascii.h"
#include "functions/missing.h"
#include "sql/analysis/expression.h"
#include "sql/analysis/named_queries.h"
#include "sql/syntax/parser.h"

namespace dremlin::sql {
namespace {

// The arguments after the table, by position or name.
class TableCallArguments {
 public:
  TableCallArguments(const Scope& scope, const ast::TableCall& call, bool is_piped,
                     const std::vector<std::string_view>& names)
      : scope_(scope), call_(call) {
    if (!is_piped && call.arguments.empty()) throw Invalid("needs a table as its first argument");
    size_t index = 0;
    for (const auto& [name, value] : call.arguments | std::views::drop(is_piped ? 0 : 1)) {
      const std::string key =
          name ? ToLower(name.name) : std::string(index < names.size() ? names[index] : "");
      if (std::ranges::count(names, key) == 0 || !written_.emplace(key, value.get()).second) {
        throw Invalid(
            fmt::format("does not take argument {}", name ? name.name : std::to_string(index + 2)));
      }
      ++index;
    }
  }

  Error Invalid(std::string_view why) const {
    return error::At(call_.name.position(), "{} {}", ToUpper(call_.name.ToString()), why);
  }

  const ast::Expr* Written(const std::string& name) const {
    const auto found = written_.find(name);
    return found == written_.end() ? nullptr : found->second;
  }

  std::optional<Value> Find(const std::string& name, const Type& type) const {
    const ast::Expr* expr = Written(name);
    if (expr == nullptr) return std::nullopt;
    const ExprPtr value = AnalyzeAs(scope_.Uncorrelated(), *expr, type, name);
    if (!IsConstant(scope_, value)) throw Invalid(fmt::format("needs a constant {}", name));
    std::optional<Value> constant = ConstantValue(scope_, value);
    return constant && !constant->is_null() ? constant : std::nullopt;
  }

  Value Get(const std::string& name, const Type& type) const {
    if (std::optional<Value> value = Find(name, type)) return *value;
    throw Invalid(fmt::format("needs a value for {}", name));
  }

  size_t ColumnIndex(const Rows& input, Cell name) const {
    const std::string_view text = name.is_null() ? "NULL" : name.As<std::string_view>();
    const std::vector<size_t> found = IndexesOf(input.names.columns, text);
    if (found.size() == 1) return found[0];
    throw Invalid(fmt::format("needs exactly one column named {}", text));
  }

  std::vector<size_t> ColumnIndexes(const Rows& input, const std::string& name) const {
    std::vector<size_t> indexes;
    const std::optional<Value> names = Find(name, Type::ArrayOf(kString));
    for (size_t i = 0; names && i < names->cell().size(); ++i) {
      indexes.push_back(ColumnIndex(input, names->cell()[i]));
    }
    return indexes;
  }

 private:
  const Scope& scope_;
  const ast::TableCall& call_;
  std::map<std::string, const ast::Expr*> written_;
};

Rows RunTemplate(const Scope& scope, Rows input, const Names& arguments, const std::string& text,
                 const std::vector<std::string>& output_names) {
  Names renamed{input.names.columns};
  for (size_t i = 0; i < renamed.columns.size(); ++i)
    renamed.columns[i].name = fmt::format("c{}", i);
  Scope body = scope.Body(nullptr);
  body.arguments = &arguments;
  NamedQueries tables(body);
  tables.Add("input", {std::move(input.relation), std::move(renamed)});
  Rows rows = tables.Enclose(AnalyzeRows(tables.scope(), *ParseQueryText(text)));
  for (size_t i = 0; i < output_names.size(); ++i) rows.names.columns[i].name = output_names[i];
  return rows;
}

// Each column with a comma after it.
std::string ColumnList(const std::vector<size_t>& indexes) {
  std::string list;
  for (const size_t index : indexes) list += fmt::format("c{}, ", index);
  return list;
}

// A range starts a session unless an earlier one reaches it. As in BigQuery, a NULL range comes
// first and reaches all the others, though its own session is NULL.
constexpr std::string_view kSessionize = R"(
  FROM input
  |> EXTEND IF(c{range} IS NULL, NULL, STRUCT(RANGE_END(c{range}) AS value)) AS high,
            ROW_NUMBER() OVER (PARTITION BY {keys} TRUE ORDER BY c{range}) AS place
  |> EXTEND MAX(high.value) OVER earlier AS reach,
            LOGICAL_OR(high.value IS NULL) OVER earlier AS endless
     WINDOW earlier AS (PARTITION BY {keys} TRUE ORDER BY place
                        ROWS BETWEEN UNBOUNDED PRECEDING AND 1 PRECEDING)
  |> EXTEND COUNTIF(NOT endless AND reach {gap} RANGE_START(c{range}))
            OVER (PARTITION BY {keys} TRUE ORDER BY place) AS session
  |> EXTEND IF(c{range} IS NULL, NULL,
               RANGE(RANGE_START(MIN(c{range}) OVER whole),
                     IF(LOGICAL_OR(high.value IS NULL) OVER whole, NULL, MAX(high.value) OVER whole)))
     WINDOW whole AS (PARTITION BY {keys} c{range} IS NULL, session)
  |> DROP high, place, reach, endless, session)";

Rows RangeSessionize(const Scope& scope, const Rows& input, const TableCallArguments& arguments) {
  const size_t range = arguments.ColumnIndex(input, arguments.Get("range_column", kString).cell());
  if (!input.names.columns[range].value->type.is(kRange))
    throw arguments.Invalid("needs a RANGE column");
  const Value option =
      arguments.Find("sessionize_option", kString).value_or(Value::String("MEETS"));
  const std::string mode = ToUpper(option.As<std::string_view>());
  if (mode != "MEETS" && mode != "OVERLAPS") {
    throw error::At(arguments.Written("sessionize_option")->position,
                    "Could not cast literal \"{}\" to type RANGE_SESSIONIZE_MODE",
                    option.As<std::string_view>());
  }
  std::vector<std::string> names;
  for (const NamedValue& column : input.names.columns) names.push_back(column.name);
  names.emplace_back("session_range");
  const std::string text = fmt::format(
      fmt::runtime(kSessionize), fmt::arg("range", range),
      fmt::arg("keys", ColumnList(arguments.ColumnIndexes(input, "partitioning_columns"))),
      fmt::arg("gap", mode == "MEETS" ? "<" : "<="));
  return RunTemplate(scope, input, {}, text, names);
}

// The buckets join the observations, and each looks at its nearest ones.
constexpr std::string_view kGapFill = R"(
  FROM input
  |> WHERE c{time} IS NOT NULL
  |> SELECT {keys} c{time} AS t, FALSE AS is_bucket, {points}
  |> FULL UNION ALL BY NAME (
       SELECT {keys} MIN(c{time}) AS earliest, {type}_BUCKET(MIN(c{time}), width, origin) AS low,
              {type}_BUCKET(MAX(c{time}), width, origin) AS high
       FROM input GROUP BY ALL
       |> CROSS JOIN UNNEST(ARRAY_CONCAT(ARRAY(
            SELECT RANGE_START(bucket)
            FROM UNNEST(GENERATE_RANGE_ARRAY(IF(low < high, RANGE(low, high), NULL), width)) bucket),
            [high])) AS t
       |> WHERE t >= earliest
       |> SELECT {keys} t, TRUE AS is_bucket)
  |> EXTEND {neighbours} 0
     WINDOW series AS (PARTITION BY {keys} TRUE ORDER BY t, is_bucket)
  |> WHERE is_bucket
  |> SELECT t, {keys} {values})";

std::string FilledValue(const TableCallArguments& arguments, size_t column, const Type& type,
                        TypeKind time, const std::string& method) {
  if (method == "locf") return fmt::format("a{}.v, ", column);
  if (method == "null") return fmt::format("IF(a{0}.t = t, a{0}.v, NULL), ", column);
  if (method != "linear") throw arguments.Invalid("takes the methods 'null', 'locf' and 'linear'");
  if (!type.is_number()) throw arguments.Invalid("can interpolate only numbers");
  return fmt::format(
      "IF(a{0}.t = t, a{0}.v, CAST(a{0}.v + (CAST(b{0}.v AS {1}) - a{0}.v) * {2}_DIFF(t, a{0}.t, "
      "{3})"
      " / {2}_DIFF(b{0}.t, a{0}.t, {3}) AS {4})), ",
      column, type.is(kFloat64) ? "FLOAT64" : "BIGNUMERIC", KindName(time),
      time == kDate ? "DAY" : "MICROSECOND", type);
}

// Without value_columns, every other column is filled with NULL.
std::vector<std::pair<size_t, std::string>> FillMethods(const Rows& input,
                                                        const TableCallArguments& arguments,
                                                        const std::vector<size_t>& taken) {
  std::vector<std::pair<size_t, std::string>> methods;
  const auto written = arguments.Find(
      "value_columns", Type::ArrayOf(Type::StructOf({{"", kString}, {"", kString}})));
  for (size_t i = 0; !written && i < input.names.columns.size(); ++i) {
    if (std::ranges::count(taken, i) == 0) methods.emplace_back(i, "null");
  }
  for (size_t i = 0; written && i < written->cell().size(); ++i) {
    const Cell pair = written->cell()[i];
    const size_t column = arguments.ColumnIndex(input, pair[0]);
    if (std::ranges::count(taken, column) + std::ranges::count(methods | std::views::keys, column) >
        0) {
      throw arguments.Invalid("takes each column only once");
    }
    methods.emplace_back(column, pair[1].is_null() ? "" : ToLower(pair[1].As<std::string_view>()));
  }
  return methods;
}

Rows GapFill(const Scope& scope, const Rows& input, const TableCallArguments& arguments) {
  const std::vector<NamedValue>& columns = input.names.columns;
  const char* time_name =
      arguments.Written("ts_column") != nullptr ? "ts_column" : "time_series_column";
  const size_t time = arguments.ColumnIndex(input, arguments.Get(time_name, kString).cell());
  const TypeKind kind = columns[time].value->type.kind();
  if (kind != kDate && kind != kDatetime && kind != kTimestamp) {
    throw arguments.Invalid("needs a DATE, DATETIME or TIMESTAMP column");
  }
  const std::vector<size_t> keys = arguments.ColumnIndexes(input, "partitioning_columns");
  std::vector<size_t> outputs = keys;
  outputs.insert(outputs.begin(), time);
  const bool ignores_nulls =
      arguments.Find("ignore_null_values", kBool).value_or(Value::Bool(true)).As<bool>();
  std::string points;
  std::string neighbours;
  std::string values;
  for (const auto& [column, method] : FillMethods(input, arguments, outputs)) {
    points += fmt::format("IF({2} AND c{0} IS NULL, NULL, STRUCT(c{1} AS t, c{0} AS v)) AS p{0}, ",
                          column, time, ignores_nulls);
    neighbours += fmt::format(
        "LAST_VALUE(p{0} IGNORE NULLS) OVER (series ROWS UNBOUNDED PRECEDING) AS a{0}, "
        "FIRST_VALUE(p{0} IGNORE NULLS) OVER (series ROWS BETWEEN CURRENT ROW AND UNBOUNDED "
        "FOLLOWING) AS b{0}, ",
        column);
    values += FilledValue(arguments, column, columns[column].value->type, kind, method);
    outputs.push_back(column);
  }
  const std::optional<Value> origin = arguments.Find("origin", kind);
  const std::string default_origin =
      fmt::format("{} '1950-01-01{}'", KindName(kind), kind == kTimestamp ? " 00:00:00+00" : "");
  const Names constants{
      {{"width", plan::Constant(arguments.Get("bucket_width", kInterval))},
       {"origin", origin ? plan::Constant(*origin)
                         : Analyze(scope, *ParseExpressionText(default_origin)).expr}}};
  std::vector<std::string> names;
  for (const size_t column : outputs) names.push_back(columns[column].name);
  return RunTemplate(
      scope, input, constants,
      fmt::format(fmt::runtime(kGapFill), fmt::arg("time", time), fmt::arg("type", KindName(kind)),
                  fmt::arg("keys", ColumnList(keys)), fmt::arg("points", points),
                  fmt::arg("neighbours", neighbours), fmt::arg("values", values)),
      names);
}

Rows History(const Scope& scope, const ast::TableCall& call, bool only_appends) {
  const TableCallArguments arguments(scope, call, false, {"start_timestamp", "end_timestamp"});
  const auto* table = call.arguments[0].value->As<ast::TableArgument>();
  if (table == nullptr) throw arguments.Invalid("needs TABLE and a name as its first argument");
  const auto bound = [&](const std::string& name) {
    const std::optional<Value> value = arguments.Find(name, kTimestamp);
    return value ? std::optional(value->As<Timestamp>()) : std::nullopt;
  };
  return AnalyzeTable(
      scope, table->name,
      {.history = {{only_appends, bound("start_timestamp"), bound("end_timestamp")}}});
}

}  // namespace

Rows AnalyzeTableArgument(const Scope& scope, const ast::Expr& argument) {
  if (const auto* table = argument.As<ast::TableArgument>())
    return AnalyzeTable(scope, table->name);
  const auto* subquery = argument.As<ast::Subquery>();
  if (subquery == nullptr || subquery->kind != ast::Subquery::kScalar) {
    throw error::At(argument.position,
                    "The argument must be a table: TABLE and a name, or a subquery");
  }
  return AnalyzeRows(scope.Uncorrelated(), *subquery->query);
}

Rows AnalyzeTableCall(const Scope& scope, const ast::TableCall& call, const Rows* piped) {
  const std::string name = ToUpper(call.name.ToString());
  if ((name == "APPENDS" || name == "CHANGES") && piped == nullptr) {
    return History(scope, call, name == "APPENDS");
  }
  const auto run = [&](auto function, const std::vector<std::string_view>& parameters) {
    const TableCallArguments arguments(scope, call, piped != nullptr, parameters);
    return function(
        scope, piped != nullptr ? *piped : AnalyzeTableArgument(scope, *call.arguments[0].value),
        arguments);
  };
  if (name == "RANGE_SESSIONIZE") {
    return run(RangeSessionize, {"range_column", "partitioning_columns", "sessionize_option"});
  }
  if (name == "GAP_FILL") {
    return run(GapFill, {"ts_column", "bucket_width", "partitioning_columns", "value_columns",
                         "origin", "ignore_null_values", "time_series_column"});
  }
  if (std::optional<Rows> rows = AnalyzeTableRoutineCall(scope, call, piped))
    return std::move(*rows);
  functions::RefuseIfMissing(name);
  throw error::At(call.name.position(), "Table-valued function not found: {}",
                  call.name.ToString());
}

}  // namespace dremlin::sql

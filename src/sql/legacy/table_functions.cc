// What a legacy FROM clause may call: FLATTEN, the table wildcard functions, and JavaScript.
#include "base/ascii.h"
#include "sql/analysis/query.h"
#include "sql/legacy/nesting.h"
#include "sql/legacy/parser.h"
#include "sql/legacy/query.h"
#include "sql/legacy/repetition.h"
#include "sql/legacy/typing.h"
#include "types/calendar.h"
#include "types/row_batches.h"
#include "types/time_text.h"

namespace dremlin::sql::legacy {
namespace {

void RequireArguments(const TableCall& call, size_t count) {
  if (call.arguments.size() + 1 == count) return;
  throw error::At(call.function.position, "{} takes {} argument{}", call.function.name, count,
                  count == 1 ? "" : "s");
}

Records AnalyzeFlatten(Source& source, const TableCall& call) {
  RequireArguments(call, 2);
  const Name* field = call.arguments[0].As<Name>();
  if (field == nullptr) {
    throw error::At(call.arguments[0].position, "The second argument of FLATTEN must be a field");
  }
  Records records = AnalyzeFrom(source, *call.input);
  Flatten(records, ChainOfNode(records, *field));
  return records;
}

const std::string& WrittenName(const TableCall& call) {
  if (const Name* name = std::get_if<Name>(&call.input->node)) return name->name;
  throw error::At(call.input->position, "The first argument of {} must be a name",
                  call.function.name);
}

Value ConstantArgument(Source& source, const TableCall& call, size_t index, TypeKind type) {
  Records none{plan::OneRow()};
  const Typed value = AnalyzeExpr({source, none, "FROM clause"}, call.arguments[index]);
  if (Coerces(value, type)) {
    const auto constant = ConstantValue(source.scope, Cast(source.scope, value, type));
    if (constant && !constant->is_null()) return *constant;
  }
  throw error::At(value.position, "Argument {} of {} must be a constant {} that is not NULL",
                  index + 2, call.function.name, TypeName(type));
}

// The dataset's __TABLES__ as constants, so that even a dry run can choose among them.
Records ListTables(const Scope& scope, const std::string& dataset) {
  const FoundTable listing = scope.environment->FindTable(
      {.path = TablePath(dataset.empty() ? "__TABLES__" : dataset + ".__TABLES__")});
  if (!listing.source || !listing.source->rows) {
    throw error::InvalidQuery("Cannot list the tables of dataset '{}'", dataset);
  }
  plan::Values values;
  Names names;
  for (const Field& field : listing.schema) {
    values.columns.push_back(scope.columns().New(field.type()));
    names.columns.push_back({field.name, plan::Ref(values.columns.back())});
  }
  ForEachBatch(*listing.source->rows, [&](const Batch& batch) {
    for (size_t row = 0; row < batch.rows(); ++row) {
      Exprs& cells = values.rows.emplace_back();
      for (size_t i = 0; i < values.columns.size(); ++i) {
        cells.push_back(plan::Constant(Value(batch.At(row, i))));
      }
    }
  });
  if (values.rows.empty())
    throw error::InvalidQuery("FROM clause with table wildcards matches no table");
  return OpenColumns(scope, {plan::Over({}, std::move(values)), std::move(names)});
}

// In order.
std::vector<std::string> TableIds(const Scope& scope, const Records& listing) {
  const ExprPtr id = GetLeaf(listing.leaves, {"table_id"}).leaf->value;
  const plan::Column all = scope.columns().New(Type::ArrayOf(kString));
  const plan::Aggregate gather{.aggregates = {{all, plan::BuiltinAggregate("ARRAY_AGG", {id})}}};
  const Value array = scope.environment->Evaluate(
      Rewrite({plan::Over({listing.relation}, gather), {all}}, scope.columns()));
  std::vector<std::string> ids;
  for (size_t i = 0; !array.is_null() && i < array.cell().size(); ++i) {
    ids.emplace_back(array.cell()[i].As<std::string_view>());
  }
  std::ranges::sort(ids);
  return ids;
}

Records UniteTables(Source& source, const std::string& dataset, const std::vector<std::string>& ids,
                    Position position) {
  if (ids.empty()) throw error::At(position, "FROM clause with table wildcards matches no table");
  if (ids.size() > kMaxUnionTables) {
    throw error::At(position, "Table wildcards may match at most {} tables", kMaxUnionTables);
  }
  std::vector<Records> tables;
  for (const std::string& id : ids) {
    tables.push_back(AnalyzeTable(source, {dataset.empty() ? id : dataset + '.' + id, position}));
    for (Leaf& leaf : tables.back().leaves) leaf.tables.clear();
  }
  return Unite(source.scope, std::move(tables), position);
}

std::string DaySuffix(Date date) {
  const auto [year, month, day] = ToCivil(date);
  return fmt::format("{:04}{:02}{:02}", year, month, day);
}

std::optional<Date> DayOf(std::string_view suffix) {
  if (suffix.size() != 8 || !std::ranges::all_of(suffix, IsDigit)) return std::nullopt;
  const Checked<Date> day = ParseDate(
      fmt::format("{}-{}-{}", suffix.substr(0, 4), suffix.substr(4, 2), suffix.substr(6)));
  return day ? std::optional(*day) : std::nullopt;
}

Records AnalyzeDateRange(Source& source, const TableCall& call, bool is_strict) {
  RequireArguments(call, 3);
  const std::string& written = WrittenName(call);
  const size_t dot = written.rfind('.');
  const std::string dataset = dot == std::string::npos ? "" : written.substr(0, dot);
  const auto day_of = [&](size_t index) {
    return DateOf({ConstantArgument(source, call, index, kTimestamp).As<Timestamp>().micros});
  };
  const Date first = day_of(0);
  const Date last = day_of(1);
  const std::string prefix = written.substr(dot + 1);
  std::vector<std::string> ids = TableIds(source.scope, ListTables(source.scope, dataset));
  std::erase_if(ids, [&](std::string_view id) {
    const auto day = id.starts_with(prefix) ? DayOf(id.substr(prefix.size())) : std::nullopt;
    return !day || *day < first || *day > last;
  });
  for (Date day = first; is_strict && day <= last; ++day.days) {
    if (std::ranges::binary_search(ids, prefix + DaySuffix(day))) continue;
    throw error::NotFound("Table", written + DaySuffix(day));
  }
  return UniteTables(source, dataset, ids, call.function.position);
}

Records AnalyzeTableQuery(Source& source, const TableCall& call) {
  RequireArguments(call, 2);
  const std::string& dataset = WrittenName(call);
  const Value text = ConstantArgument(source, call, 0, kString);
  Records listing = ListTables(source.scope, dataset);
  InViewScope(source.scope, {.name = "TABLE_QUERY"}, [&](const Scope& body) {
    TokenCursor tokens(text.As<std::string_view>(), Dialect::kLegacy);
    const Expr condition = ParseExpr(tokens);
    tokens.ExpectEnd();
    Source inner{body, source.statement};
    Filter(body, listing, AnalyzeTest({inner, listing, "condition of TABLE_QUERY"}, condition));
  });
  return UniteTables(source, dataset, TableIds(source.scope, listing), call.function.position);
}

const RowFunction& FindRowFunction(Source& source, const Name& name) {
  if (!source.row_functions) {
    std::vector<js::Code> files;
    for (const auto& [code, uri] : source.statement.resources) {
      files.push_back(uri.empty() ? js::Code{"inline code", code}
                                  : js::Code{uri, source.scope.environment->ReadCode(uri)});
    }
    source.row_functions = DefineRowFunctions(source.scope, std::move(files));
  }
  for (const RowFunction& function : std::views::reverse(*source.row_functions)) {
    if (EqualsIgnoreCase(function.name, name.name)) return function;
  }
  throw error::At(name.position, "Unknown TVF: {}", name.name);
}

Records AnalyzeRowFunction(Source& source, const TableCall& call) {
  const Scope& scope = source.scope;
  const RowFunction& function = FindRowFunction(source, call.function);
  RequireArguments(call, 1);
  const Records input = AnalyzeFrom(source, *call.input);
  std::vector<Leaf> arguments;
  for (const std::string& column : function.input_columns) {
    arguments.push_back(
        {column, GetLeaf(input.leaves, {column, call.input->position}).leaf->value});
  }
  const ExprPtr emitted =
      CallRowFunction(scope, function, Names{NestLeaves(scope, input, arguments)}.Row());
  const plan::Unnest rows{emitted, scope.columns().New(emitted->type.element())};
  return OpenColumns(scope, {plan::Over({input.relation}, rows),
                             Names::OfValueTable({"", plan::Ref(rows.element)})});
}

std::string FunctionOf(const From& from) {
  const auto* call = std::get_if<TableCall>(&from.node);
  return call == nullptr ? "" : ToUpper(call->function.name);
}

}  // namespace

bool IsWildcardCall(const From& from) {
  const std::string name = FunctionOf(from);
  return name == "TABLE_DATE_RANGE" || name == "TABLE_DATE_RANGE_STRICT" || name == "TABLE_QUERY";
}

bool IsRowFunctionCall(const From& from) {
  const std::string name = FunctionOf(from);
  return !name.empty() && name != "FLATTEN" && !IsWildcardCall(from);
}

Records AnalyzeTableCall(Source& source, const TableCall& call) {
  const std::string name = ToUpper(call.function.name);
  if (name == "FLATTEN") return AnalyzeFlatten(source, call);
  if (name == "TABLE_DATE_RANGE") return AnalyzeDateRange(source, call, false);
  if (name == "TABLE_DATE_RANGE_STRICT") return AnalyzeDateRange(source, call, true);
  if (name == "TABLE_QUERY") return AnalyzeTableQuery(source, call);
  return AnalyzeRowFunction(source, call);
}

}  // namespace dremlin::sql::legacy

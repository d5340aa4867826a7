#include "sql/analysis/row_functions.h"

#include "base/limits.h"
#include "catalog/schema_json.h"
#include "catalog/table_rules.h"
#include "functions/javascript/calls.h"
#include "js/function.h"
#include "sql/analysis/javascript.h"
#include "types/batch.h"

namespace dremlin::sql {
namespace {

using Kind = js::Definition::Kind;

void CheckSizes(const std::vector<js::Code>& resources) {
  size_t bytes = 0;
  for (const js::Code& code : resources) {
    bytes += code.text.size();
    if (!code.name.starts_with("gs://") && code.text.size() > limits::kMaxInlineCodeBytes) {
      throw error::InvalidQuery("Inline JavaScript code is limited to {} bytes",
                                limits::kMaxInlineCodeBytes);
    }
  }
  if (resources.size() > limits::kMaxCodeFiles || bytes > limits::kMaxLegacyCodeBytes) {
    throw error::InvalidQuery("A query is limited to {} JavaScript resources of {} bytes in all",
                              limits::kMaxCodeFiles, limits::kMaxLegacyCodeBytes);
  }
}

Json DeclarationsOf(const Scope& scope, const std::vector<js::Code>& resources) {
  const auto function = JavaScriptFunction(scope, "bigquery.defineFunction", [&] {
    return js::Definition{.kind = Kind::kDeclarations, .libraries = resources};
  });
  Column text(kString, 1);
  function->Call({}, 1, text, [&] { return scope.statement->settings.stop.stop_requested(); });
  return ParseJsonObject(text.View().Get<std::string_view>(0));
}

RowFunction RowFunctionOf(const JsonFields& declaration) {
  RowFunction function{.name = declaration.RequiredString("name")};
  try {
    function.input_columns = declaration.Strings("inputs");
    function.output = SchemaFromJson(declaration);
    if (function.output.empty()) throw error::Invalid("It has no output fields");
    CheckSchema(function.output);
  } catch (const Error& error) {
    throw error::InvalidQuery("Invalid definition of the function {}: {}", function.name,
                              error.message());
  }
  return function;
}

}  // namespace

std::vector<RowFunction> DefineRowFunctions(const Scope& scope, std::vector<js::Code> resources) {
  if (resources.empty()) return {};
  CheckSizes(resources);
  const auto shared = std::make_shared<const std::vector<js::Code>>(std::move(resources));
  const Json declarations = DeclarationsOf(scope, *shared);
  std::vector<RowFunction> functions;
  for (const JsonFields& declaration : JsonFields(declarations).Objects("functions")) {
    functions.emplace_back(RowFunctionOf(declaration)).resources = shared;
  }
  return functions;
}

ExprPtr CallRowFunction(const Scope& scope, const RowFunction& function, const ExprPtr& row) {
  const Field emitted{.kind = kStruct, .mode = Mode::kRepeated, .fields = function.output};
  for (const Type& type : {row->type, emitted.type()}) {
    if (js::IsSupported(type)) continue;
    throw error::InvalidQuery("The function {} cannot take or emit {}", function.name, type);
  }
  // Two calls can differ in the types of their input columns.
  const auto compiled =
      JavaScriptFunction(scope, fmt::format("{}({})", function.name, row->type), [&] {
        return js::Definition{.kind = Kind::kRows,
                              .body = {function.name},
                              .libraries = *function.resources,
                              .arguments = {Field::Of("row", row->type)},
                              .result = emitted};
      });
  return plan::Make(emitted.type(), plan::Call{&functions::JavaScriptCall(), false, compiled},
                    {row});
}

}  // namespace dremlin::sql

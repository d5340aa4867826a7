#include "api/grpc/appended_rows.h"

#include <fmt/ranges.h>

#include "base/ascii.h"
#include "base/module.h"
#include "catalog/column_values.h"
#include "formats/arrow/arrow_formats.h"
#include "formats/protobuf/proto_decoder.h"
#include "sql/plan/properties.h"
#include "warehouse/query/environment.h"

namespace dremlin::bigquery_storage {
namespace {

// A row that is all NULL takes two bytes in a request, but room for every column here.
constexpr size_t kMaxCells = 64'000'000;
constexpr size_t kMaxRowErrors = 10'000;

std::unique_ptr<formats::RowDecoder> NewDecoder(const warehouse::WriteStream& stream,
                                                RowFormat format, std::string_view writer_schema) {
  try {
    if (format == RowFormat::kProto) return formats::NewProtoDecoder(writer_schema, stream.schema);
    return Module<formats::ArrowFormats>().CreateIpcDecoder(writer_schema, stream.schema);
  } catch (const formats::ExtraFields& extra) {
    for (const std::string& path : extra.paths) {
      if (!EqualsIgnoreCase(path, "_CHANGE_TYPE")) continue;
      throw error::Unsupported("change data capture (_CHANGE_TYPE)");
    }
    throw warehouse::StreamError(
        warehouse::StreamError::Cause::kExtraFields, stream.name,
        fmt::format("Input schema has more fields than BigQuery schema, extra fields: '{}'",
                    fmt::join(extra.paths, ",")));
  }
}

// Only one such as GENERATE_UUID() is computed for each row.
std::function<Value()> DefaultOf(const warehouse::Context& context, const Field& field) {
  const sql::plan::Query query = warehouse::AnalyzeDefault(context, field);
  if (sql::plan::IsVolatile(warehouse::ExpressionOf(query))) {
    return [&context, query] { return warehouse::ValueOf(context, query); };
  }
  return [value = warehouse::ValueOf(context, query)] { return value; };
}

}  // namespace

AppendedRows::AppendedRows(const warehouse::WriteStream& stream, RowFormat format,
                           std::string_view writer_schema)
    : schema_(stream.schema), decoder_(NewDecoder(stream, format, writer_schema)) {}

std::shared_ptr<const Batch> AppendedRows::Decode(const warehouse::Context& context,
                                                  const AppendRequest& request,
                                                  std::map<size_t, std::string>& errors) {
  const size_t count = request.blocks.empty() ? 0 : decoder_->Open(request.blocks);
  if (count == 0) throw error::Invalid("Rows must be specified.");
  const std::vector<Type> types = TypesOf(schema_);
  size_t cells = 0;
  for (const Type& type : types) cells += count * LeafCount(type);
  if (cells > kMaxCells) {
    throw error::Invalid("The request has {} rows, which are too many for this table", count);
  }
  const Defaults defaults = DefaultsFor(context, request);
  auto batch = std::make_shared<Batch>(types, count);
  const std::vector<ColumnWriter*> columns = batch->Writers();
  for (size_t row = 0; row < count && errors.size() < kMaxRowErrors; ++row) {
    try {
      ReadRow(row, defaults, columns);
    } catch (const Error& failure) {
      errors.emplace(row, failure.message());
    }
  }
  if (!errors.empty()) return nullptr;
  batch->Finish(count);
  return batch;
}

// A column that the writer's schema lacks always takes its default.
AppendedRows::Defaults AppendedRows::DefaultsFor(const warehouse::Context& context,
                                                 const AppendRequest& request) const {
  std::vector<bool> takes_default(schema_.size(), request.others_take_default.value_or(false));
  for (const auto& [name, takes] : request.takes_default) {
    const std::optional<size_t> column = FindField(schema_, name);
    if (!column) {
      throw error::Invalid("missing_value_interpretations names {}, which is not a column", name);
    }
    takes_default[*column] = takes;
  }
  Defaults defaults(schema_.size());
  for (size_t i = 0; i < schema_.size(); ++i) {
    if (!schema_[i].default_expression.empty() && (takes_default[i] || !decoder_->Has(i))) {
      defaults[i] = DefaultOf(context, schema_[i]);
    }
  }
  return defaults;
}

void AppendedRows::ReadRow(size_t row, const Defaults& defaults,
                           std::span<ColumnWriter* const> columns) {
  const std::vector<bool>& is_given = decoder_->Read(row, columns);
  for (size_t i = 0; i < columns.size(); ++i) {
    if (is_given[i]) continue;
    if (defaults[i]) {
      columns[i]->Copy(row, defaults[i]().cell());
    } else if (schema_[i].mode == Mode::kRequired) {
      throw error::Invalid("Missing required field: {}.", schema_[i].name);
    } else {
      formats::SetMissing(*columns[i], row);
    }
  }
}

}  // namespace dremlin::bigquery_storage

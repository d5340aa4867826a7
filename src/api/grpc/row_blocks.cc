#include "api/grpc/row_blocks.h"

#include <fmt/ranges.h>

#include "base/module.h"
#include "catalog/column_values.h"
#include "formats/arrow/arrow_formats.h"
#include "formats/avro/avro_file.h"

namespace dremlin::bigquery_storage {
namespace {

using Selection = std::vector<bigquery::SelectedField>;

// A block ends once it has this much, and so stays below the 4 MB that gRPC accepts by default.
constexpr size_t kBlockBytes = size_t{1} << 20;

Schema Narrow(const Schema& schema, const Selection& selected) {
  if (selected.empty()) return schema;
  Schema fields;
  for (const auto& [index, inner] : selected) {
    fields.push_back(schema[index]);
    fields.back().fields = Narrow(schema[index].fields, inner);
  }
  return fields;
}

// The views keep their types, of which an encoder looks only at the kind.
std::vector<ColumnView> Narrow(std::span<const ColumnView> columns, const Selection& selected) {
  if (selected.empty()) return {columns.begin(), columns.end()};
  std::vector<ColumnView> views;
  for (const auto& [index, inner] : selected) {
    ColumnView& view = views.emplace_back(columns[index]);
    ColumnView& record = view.type.is(kArray) ? view.children[0] : view;
    if (!inner.empty()) record.children = Narrow(record.children, inner);
  }
  return views;
}

// In Arrow, a NULL takes room too.
size_t BytesPerRow(std::span<const ColumnView> columns, size_t rows) {
  size_t bytes = 0;
  for (const ColumnView& column : columns) {
    bytes += std::max<size_t>(LogicalBytes(column, 0, rows) / rows, 8 * LeafCount(column.type));
  }
  return std::max<size_t>(bytes, 1);
}

}  // namespace

RowBlocks::RowBlocks(const Schema& schema, const ReadSessionRequest& request)
    : selected_(bigquery::SelectFields(schema,
                                       fmt::format("{}", fmt::join(request.selected_fields, ",")))),
      schema_(Narrow(schema, selected_)),
      compression_(request.compression),
      encoded_schema_{.format = request.format} {
  encoded_schema_.bytes = NewEncoder()->EncodeSchema();
}

std::unique_ptr<formats::RowEncoder> RowBlocks::NewEncoder() const {
  if (encoded_schema_.format == DataFormat::kAvro) return formats::NewAvroEncoder(schema_);
  return Module<formats::ArrowFormats>().CreateIpcEncoder(schema_, compression_);
}

void RowBlocks::Send(const warehouse::Result& rows, size_t start, size_t end, size_t offset,
                     const std::function<bool(RowBlock)>& send) const {
  const std::unique_ptr<formats::RowEncoder> encoder = NewEncoder();
  const auto fraction = [&](size_t row) {
    return static_cast<double>(row - start) / (end - start);
  };
  size_t sent = start + offset;
  size_t next = sent;
  size_t bytes = 0;
  bool wants_more = true;
  const auto send_batch = [&](const Batch& batch, size_t row) {
    const std::vector<ColumnView> columns = Narrow(batch.columns(), selected_);
    const size_t row_bytes = BytesPerRow(columns, batch.rows());
    while (wants_more && next < end && row < batch.rows()) {
      const size_t count = std::min({batch.rows() - row, end - next, kBlockBytes / row_bytes + 1});
      encoder->Append(columns, row, count);
      row += count;
      next += count;
      bytes += count * row_bytes;
      if (bytes < kBlockBytes && next < end) continue;
      wants_more = send({encoded_schema_, encoder->TakeBlock(), static_cast<int64_t>(next - sent),
                         fraction(sent), fraction(next)});
      sent = next;
      bytes = 0;
    }
    return false;
  };
  while (wants_more && next < end) rows.VisitRows(next, send_batch);
}

}  // namespace dremlin::bigquery_storage

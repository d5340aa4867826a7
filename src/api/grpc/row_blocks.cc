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
size_t BytesPerRow(std::span<const ColumnView> columns, size_t first, size_t rows) {
  size_t bytes = 0;
  for (const ColumnView& column : columns) {
    bytes += std::max<size_t>(LogicalBytes(column, first, rows) / rows, 8 * LeafCount(column.type));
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

RowBlocks::Sender::Sender(const RowBlocks& blocks, size_t stream_rows, size_t offset,
                          const std::function<bool(RowBlock)>& send)
    : blocks_(blocks),
      send_(send),
      encoder_(blocks.NewEncoder()),
      stream_rows_(stream_rows),
      sent_(offset),
      added_(offset) {}

void RowBlocks::Sender::Add(std::span<const ColumnView> batch, size_t first, size_t end) {
  if (first == end) return;
  const std::vector<ColumnView> columns = Narrow(batch, blocks_.selected_);
  const size_t usual_bytes = BytesPerRow(columns, first, end - first);
  const size_t most_rows = kBlockBytes / usual_bytes + 1;
  const bool is_one_block = end - first <= most_rows;
  while (first < end) {
    size_t count = std::min(end - first, most_rows);
    size_t row_bytes = is_one_block ? usual_bytes : BytesPerRow(columns, first, count);
    while (count > 1 && count * row_bytes > 2 * kBlockBytes) {
      row_bytes = BytesPerRow(columns, first, count /= 2);
    }
    encoder_->Append(columns, first, count);
    first += count;
    added_ += count;
    bytes_ += count * row_bytes;
    if (bytes_ >= kBlockBytes) Flush();
  }
}

void RowBlocks::Sender::Flush() {
  if (added_ == sent_) return;
  const auto fraction = [&](size_t row) {
    return std::min(1.0, static_cast<double>(row) / stream_rows_);
  };
  if (!send_({blocks_.encoded_schema_, encoder_->TakeBlock(), static_cast<int64_t>(added_ - sent_),
              fraction(sent_), fraction(added_)})) {
    throw error::Cancelled();
  }
  sent_ = added_;
  bytes_ = 0;
}

}  // namespace dremlin::bigquery_storage

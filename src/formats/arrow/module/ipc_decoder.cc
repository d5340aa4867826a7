#include <arrow/buffer.h>
#include <arrow/io/memory.h>
#include <arrow/ipc/dictionary.h>
#include <arrow/ipc/reader.h>
#include <arrow/memory_pool.h>
#include <arrow/record_batch.h>
#include <arrow/type.h>

#include "base/limits.h"
#include "formats/arrow/module/columns.h"
#include "formats/arrow/module/files.h"
#include "formats/arrow/module/status.h"
#include "formats/typed/conversion.h"

namespace dremlin::formats {
namespace {

// A compressed batch, or one of only nulls, can be far larger than its message.
constexpr int64_t kMaxBatchBytes = 1'024 * limits::kMebibyte;

// The copy is aligned, as Arrow needs it to be.
arrow::io::BufferReader ReaderOf(std::string_view bytes) {
  return arrow::io::BufferReader(arrow::Buffer::FromString(std::string(bytes)));
}

// In the Storage API, a timestamp with no zone is a DATETIME.
void MarkDatetimes(Field& field, const arrow::DataType& type) {
  if (type.id() == arrow::Type::TIMESTAMP) {
    if (static_cast<const arrow::TimestampType&>(type).timezone().empty()) field.kind = kDatetime;
  } else if (type.id() == arrow::Type::STRUCT) {
    if (std::cmp_not_equal(field.fields.size(), type.num_fields())) return;
    for (int i = 0; i < type.num_fields(); ++i)
      MarkDatetimes(field.fields[i], *type.field(i)->type());
  } else if (type.num_fields() == 1) {
    MarkDatetimes(field, *type.field(0)->type());
  }
}

void FindExtraFields(const Schema& given, const Schema& table, const std::string& prefix,
                     std::vector<std::string>& extra) {
  for (const Field& field : given) {
    const std::optional<size_t> index = FindField(table, field.name);
    if (!index) {
      extra.push_back(prefix + field.name);
    } else if (table[*index].kind == kStruct) {
      FindExtraFields(field.fields, table[*index].fields, prefix + field.name + '.', extra);
    }
  }
}

class IpcDecoder final : public RowDecoder {
 public:
  IpcDecoder(std::string_view schema, const Schema& table) : is_given_(table.size()) {
    arrow::io::BufferReader reader = ReaderOf(schema);
    schema_ = Check(arrow::ipc::ReadSchema(&reader, &dictionaries_));
    const ReadRequest request{.options = {.format = Format::kOrc}, .schema = table};
    for (const std::shared_ptr<arrow::Field>& field : schema_->fields()) {
      columns_.push_back(DescribeColumn(*field, nullptr, request));
      fields_.push_back(columns_.back().field);
      MarkDatetimes(fields_.back(), *field->type());
    }
    std::vector<std::string> extra;
    FindExtraFields(fields_, table, "", extra);
    if (!extra.empty()) throw ExtraFields(extra);
    for (const Field& field : fields_) {
      const size_t target = *FindField(table, field.name);
      if (std::ranges::count(targets_, target) > 0) {
        throw error::Invalid("The Arrow schema has field {} twice", field.name);
      }
      targets_.push_back(target);
      conversions_.emplace_back(field, table[target], request.options);
    }
  }

  bool Has(size_t column) const override { return std::ranges::count(targets_, column) > 0; }

  size_t Open(std::span<const std::string_view> blocks) override {
    arrow::CappedMemoryPool pool(arrow::default_memory_pool(), kMaxBatchBytes);
    arrow::ipc::IpcReadOptions options;
    options.memory_pool = &pool;
    options.use_threads = false;
    arrow::io::BufferReader reader = ReaderOf(blocks.front());
    const auto batch =
        Check(arrow::ipc::ReadRecordBatch(schema_, &dictionaries_, options, &reader));
    Check(batch->ValidateFull());
    const int64_t count = batch->num_rows();
    if (count > kMaxBatchBytes / 16 / std::max(batch->num_columns(), 1)) {
      throw error::Invalid("The Arrow record batch has too many rows");
    }
    rows_.emplace(TypesOf(fields_), count);
    for (int i = 0; i < batch->num_columns(); ++i) {
      CopyValues(columns_[i], *batch->column(i), 0, count, rows_->writer(i), 0);
    }
    rows_->Finish(count);
    return count;
  }

  const std::vector<bool>& Read(size_t row, std::span<ColumnWriter* const> columns) override {
    for (size_t i = 0; i < targets_.size(); ++i) {
      const Cell cell = rows_->At(row, i);
      is_given_[targets_[i]] = !cell.is_null();
      if (!cell.is_null()) conversions_[i].Convert(cell, *columns[targets_[i]], row);
    }
    return is_given_;
  }

 private:
  arrow::ipc::DictionaryMemo dictionaries_;
  std::shared_ptr<arrow::Schema> schema_;
  // These have an entry for each of the writer's columns.
  std::vector<ArrowColumn> columns_;
  Schema fields_;
  std::vector<size_t> targets_;
  std::deque<Conversion> conversions_;

  std::optional<Batch> rows_;
  std::vector<bool> is_given_;
};

}  // namespace

std::unique_ptr<RowDecoder> NewIpcDecoder(std::string_view schema, const Schema& table) {
  return std::make_unique<IpcDecoder>(schema, table);
}

}  // namespace dremlin::formats

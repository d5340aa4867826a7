#include <arrow/buffer.h>
#include <arrow/ipc/writer.h>
#include <arrow/util/compression.h>

#include "formats/arrow/module/batch_builder.h"
#include "formats/arrow/module/files.h"
#include "formats/arrow/module/status.h"

namespace dremlin::formats {
namespace {

class IpcEncoder final : public RowEncoder {
 public:
  IpcEncoder(const Schema& schema, IpcCompression compression)
      : rows_(schema, ArrowUse::kStorageApi) {
    options_.use_threads = false;
    if (compression == IpcCompression::kNone) return;
    options_.codec = Check(arrow::util::Codec::Create(compression == IpcCompression::kZstd
                                                          ? arrow::Compression::ZSTD
                                                          : arrow::Compression::LZ4_FRAME));
  }

  std::string EncodeSchema() const override {
    return Check(arrow::ipc::SerializeSchema(rows_.schema()))->ToString();
  }

  void Append(std::span<const ColumnView> columns, size_t first_row, size_t rows) override {
    rows_.Append(columns, first_row, rows);
  }

  std::string TakeBlock() override {
    return Check(arrow::ipc::SerializeRecordBatch(*rows_.TakeBatch(), options_))->ToString();
  }

 private:
  ArrowBatchBuilder rows_;
  arrow::ipc::IpcWriteOptions options_ = arrow::ipc::IpcWriteOptions::Defaults();
};

}  // namespace

std::unique_ptr<RowEncoder> NewIpcEncoder(const Schema& schema, IpcCompression compression) {
  return std::make_unique<IpcEncoder>(schema, compression);
}

}  // namespace dremlin::formats

#include <arrow/io/file.h>
#include <arrow/record_batch.h>
#include <parquet/arrow/writer.h>

#include "formats/arrow/module/batch_builder.h"
#include "formats/arrow/module/files.h"
#include "formats/arrow/module/status.h"

namespace dremlin::formats {
namespace {

arrow::Compression::type CodecOf(Compression compression) {
  if (compression == Compression::kGzip) return arrow::Compression::GZIP;
  if (compression == Compression::kSnappy) return arrow::Compression::SNAPPY;
  return compression == Compression::kZstd ? arrow::Compression::ZSTD
                                           : arrow::Compression::UNCOMPRESSED;
}

class ParquetWriter final : public FileWriter {
 public:
  ParquetWriter(const std::filesystem::path& path, const Schema& schema, Compression compression)
      : file_(Check(arrow::io::FileOutputStream::Open(path))), rows_(schema, ArrowUse::kParquet) {
    constexpr int64_t kRowsInGroup = int64_t{128} * 1024;
    parquet::WriterProperties::Builder properties;
    properties.compression(CodecOf(compression))->max_row_group_length(kRowsInGroup);
    writer_ = Check(parquet::arrow::FileWriter::Open(rows_.schema(), arrow::default_memory_pool(),
                                                     file_, properties.build()));
  }

  void Write(std::span<const ColumnView> columns, size_t rows) override {
    if (rows == 0) return;
    rows_.Append(columns, 0, rows);
    Guarded([&] { Check(writer_->WriteRecordBatch(*rows_.TakeBatch())); });
  }

  void Finish() override {
    Guarded([&] { Check(writer_->Close()); });
    Check(file_->Close());
  }

 private:
  std::shared_ptr<arrow::io::FileOutputStream> file_;
  ArrowBatchBuilder rows_;
  std::unique_ptr<parquet::arrow::FileWriter> writer_;
};

}  // namespace

std::unique_ptr<FileWriter> CreateParquetFile(const std::filesystem::path& path,
                                              const Schema& schema, const WriteOptions& options) {
  return Guarded(
      [&] { return std::make_unique<ParquetWriter>(path, schema, options.compression); });
}

}  // namespace dremlin::formats

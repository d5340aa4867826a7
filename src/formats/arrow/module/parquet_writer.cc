#include <arrow/builder.h>
#include <arrow/io/file.h>
#include <arrow/record_batch.h>
#include <arrow/table_builder.h>
#include <parquet/arrow/writer.h>

#include "formats/arrow/module/files.h"
#include "formats/arrow/module/status.h"
#include "formats/text/exported_text.h"
#include "types/geography.h"

namespace dremlin::formats {
namespace {

arrow::FieldVector ArrowFields(const Schema& schema);

std::shared_ptr<arrow::DataType> ValueType(const Field& field) {
  switch (field.kind) {
    case kBool:
      return arrow::boolean();
    case kInt64:
      return arrow::int64();
    case kFloat64:
      return arrow::float64();
    case kNumeric:
      return arrow::decimal128(38, 9);
    case kBigNumeric:
      return arrow::decimal256(76, 38);
    case kBytes:
    case kGeography:
      return arrow::binary();
    case kDate:
      return arrow::date32();
    case kTime:
      return arrow::time64(arrow::TimeUnit::MICRO);
    case kDatetime:
      return arrow::timestamp(arrow::TimeUnit::MICRO);
    case kTimestamp:
      return arrow::timestamp(arrow::TimeUnit::MICRO, "UTC");
    case kRange:
      return arrow::struct_(ArrowFields(BoundsOf(field)));
    case kStruct:
      return arrow::struct_(ArrowFields(field.fields));
    default:
      return arrow::utf8();
  }
}

arrow::FieldVector ArrowFields(const Schema& schema) {
  arrow::FieldVector fields;
  for (const Field& field : schema) {
    auto type = ValueType(field);
    if (field.mode == Mode::kRepeated) type = arrow::list(arrow::field("element", type));
    fields.push_back(arrow::field(field.name, type, field.mode == Mode::kNullable));
  }
  return fields;
}

template <typename Builder, typename T>
arrow::Status AppendTo(arrow::ArrayBuilder& builder, const T& value) {
  return static_cast<Builder&>(builder).Append(value);
}

arrow::Status Append(arrow::ArrayBuilder& builder, Cell cell);

arrow::Status AppendList(arrow::ListBuilder& list, Cell cell) {
  Check(list.Append());
  for (size_t i = 0; !cell.is_null() && i < cell.size(); ++i) {
    Check(Append(*list.value_builder(), cell[i]));
  }
  return {};
}

arrow::Status AppendStruct(arrow::StructBuilder& record, Cell cell) {
  for (int i = 0; i < record.num_fields(); ++i) {
    arrow::ArrayBuilder& field = *record.field_builder(i);
    Check(cell.type().is(kRange) && IsUnbounded(cell[i]) ? field.AppendNull()
                                                         : Append(field, cell[i]));
  }
  return record.Append();
}

arrow::Status Append(arrow::ArrayBuilder& builder, Cell cell) {
  if (cell.type().is(kArray)) return AppendList(static_cast<arrow::ListBuilder&>(builder), cell);
  if (cell.is_null()) return builder.AppendNull();
  switch (cell.type().kind()) {
    case kBool:
      return AppendTo<arrow::BooleanBuilder>(builder, cell.As<bool>());
    case kInt64:
      return AppendTo<arrow::Int64Builder>(builder, cell.As<int64_t>());
    case kFloat64:
      return AppendTo<arrow::DoubleBuilder>(builder, cell.As<double>());
    case kNumeric:
      return AppendTo<arrow::FixedSizeBinaryBuilder>(
          builder, std::bit_cast<std::array<uint8_t, sizeof(Numeric)>>(cell.As<Numeric>()));
    case kBigNumeric:
      return AppendTo<arrow::FixedSizeBinaryBuilder>(
          builder, std::bit_cast<std::array<uint8_t, sizeof(BigNumeric)>>(cell.As<BigNumeric>()));
    case kDate:
      return AppendTo<arrow::Date32Builder>(builder, cell.As<Date>().days);
    case kTime:
      return AppendTo<arrow::Time64Builder>(builder, cell.As<Time>().micros);
    case kDatetime:
    case kTimestamp:
      return AppendTo<arrow::TimestampBuilder>(builder, cell.As<Timestamp>().micros);
    case kGeography:
      return AppendTo<arrow::BinaryBuilder>(builder, GeographyToWkb(cell.As<std::string_view>()));
    case kInterval: {
      std::string text;
      AppendExportedText(text, cell);
      return AppendTo<arrow::BinaryBuilder>(builder, text);
    }
    case kRange:
    case kStruct:
      return AppendStruct(static_cast<arrow::StructBuilder&>(builder), cell);
    default:
      return AppendTo<arrow::BinaryBuilder>(builder, cell.As<std::string_view>());
  }
}

arrow::Compression::type CodecOf(Compression compression) {
  if (compression == Compression::kGzip) return arrow::Compression::GZIP;
  if (compression == Compression::kSnappy) return arrow::Compression::SNAPPY;
  return compression == Compression::kZstd ? arrow::Compression::ZSTD
                                           : arrow::Compression::UNCOMPRESSED;
}

class ParquetWriter final : public FileWriter {
 public:
  ParquetWriter(const std::filesystem::path& path, const Schema& schema, Compression compression)
      : file_(Check(arrow::io::FileOutputStream::Open(path))),
        rows_(Check(arrow::RecordBatchBuilder::Make(arrow::schema(ArrowFields(schema)),
                                                    arrow::default_memory_pool()))) {
    constexpr int64_t kRowsInGroup = int64_t{128} * 1024;
    parquet::WriterProperties::Builder properties;
    properties.compression(CodecOf(compression))->max_row_group_length(kRowsInGroup);
    writer_ = Check(parquet::arrow::FileWriter::Open(*rows_->schema(), arrow::default_memory_pool(),
                                                     file_, properties.build()));
  }

  void Write(std::span<const ColumnView> columns, size_t rows) override {
    if (rows == 0) return;
    for (int i = 0; i < rows_->num_fields(); ++i) {
      arrow::ArrayBuilder& builder = *rows_->GetField(i);
      for (size_t row = 0; row < rows; ++row) Check(Append(builder, {columns[i], row}));
    }
    Guarded([&] { Check(writer_->WriteRecordBatch(*Check(rows_->Flush()))); });
  }

  void Finish() override {
    Guarded([&] { Check(writer_->Close()); });
    Check(file_->Close());
  }

 private:
  std::shared_ptr<arrow::io::FileOutputStream> file_;
  std::unique_ptr<arrow::RecordBatchBuilder> rows_;
  std::unique_ptr<parquet::arrow::FileWriter> writer_;
};

}  // namespace

std::unique_ptr<FileWriter> CreateParquetFile(const std::filesystem::path& path,
                                              const Schema& schema, const WriteOptions& options) {
  return Guarded(
      [&] { return std::make_unique<ParquetWriter>(path, schema, options.compression); });
}

}  // namespace dremlin::formats

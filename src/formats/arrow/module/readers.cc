#include <arrow/adapters/orc/adapter.h>
#include <arrow/io/file.h>
#include <arrow/record_batch.h>
#include <arrow/type_traits.h>
#include <arrow/util/key_value_metadata.h>
#include <parquet/arrow/reader.h>
#include <parquet/arrow/schema.h>
#include <parquet/file_reader.h>

#include "base/json_fields.h"
#include "formats/arrow/module/columns.h"
#include "formats/arrow/module/dictionary_column.h"
#include "formats/arrow/module/files.h"
#include "formats/arrow/module/orc_stripes.h"
#include "formats/arrow/module/status.h"
#include "formats/arrow/module/summaries.h"

namespace dremlin::formats {
namespace {

constexpr int64_t kBatchRows = 8192;

// The next batch, or null.
using Batches = std::function<std::shared_ptr<arrow::RecordBatch>()>;

// A file of row groups or stripes, each of which a thread can read alone.
struct GroupedFile {
  std::vector<ArrowColumn> columns;
  std::vector<int64_t> rows_in_group;
  int64_t bytes = 0;
  // The batches hold the chosen columns, of which there is at least one, in order.
  std::function<Batches(int group, const std::vector<int>& columns)> read;
  std::function<GroupSummary(const GroupedFile& file, int group)> summarize;
};

class GroupPart final : public RowPart {
 public:
  GroupPart(const GroupedFile& file, int group)
      : file_(file), group_(group), rows_left_(file.rows_in_group[group]) {}

  size_t Read(std::span<ColumnWriter* const> columns, size_t capacity) override {
    std::vector<int> chosen;
    for (size_t i = 0; i < columns.size(); ++i) {
      if (columns[i] != nullptr) chosen.push_back(static_cast<int>(i));
    }
    int64_t rows = std::clamp<int64_t>(rows_left_, 0, capacity);
    if (rows > 0 && !chosen.empty()) {
      while (batch_ == nullptr || next_ == batch_->num_rows()) Guarded([&] { ReadBatch(chosen); });
      rows = std::min(rows, batch_->num_rows() - next_);
      dictionaries_.resize(chosen.size());
      for (int i = 0; i < std::ssize(chosen); ++i) {
        const ArrowColumn& column = file_.columns[chosen[i]];
        const arrow::Array& values = *batch_->column(i);
        if (!dictionaries_[i].Write(column, values, next_, rows, *columns[chosen[i]])) {
          CopyValues(column, values, next_, rows, *columns[chosen[i]], 0);
        }
      }
      next_ += rows;
    }
    rows_left_ -= rows;
    return rows;
  }

 private:
  void ReadBatch(const std::vector<int>& chosen) {
    if (!batches_) batches_ = file_.read(group_, chosen);
    batch_ = batches_();
    if (batch_ == nullptr || batch_->num_columns() != std::ssize(chosen)) {
      throw error::Invalid("The file has less data than its footer says");
    }
    next_ = 0;
  }

  const GroupedFile& file_;
  int group_;
  int64_t rows_left_;
  Batches batches_;
  std::shared_ptr<arrow::RecordBatch> batch_;
  int64_t next_ = 0;
  std::vector<DictionaryColumn> dictionaries_;
};

class Group final : public Block {
 public:
  Group(std::shared_ptr<const GroupedFile> file, int group)
      : file_(std::move(file)), group_(group) {}

  std::unique_ptr<RowPart> Read(BadRecords& /*bad_records*/) const override {
    return std::make_unique<GroupPart>(*file_, group_);
  }

 private:
  std::shared_ptr<const GroupedFile> file_;
  int group_;
};

class Groups final : public TypedFile {
 public:
  explicit Groups(GroupedFile file) : file_(std::make_shared<GroupedFile>(std::move(file))) {
    for (const ArrowColumn& column : file_->columns) schema_.push_back(column.field);
  }

  const Schema& schema() const override { return schema_; }
  std::shared_ptr<const Block> Next() override {
    return next_ < count() ? std::make_shared<Group>(file_, next_++) : nullptr;
  }
  int64_t bytes_read() const override {
    return next_ == count() ? file_->bytes : file_->bytes / count() * next_;
  }

  std::vector<GroupSummary> SummarizeGroups() const override {
    std::vector<GroupSummary> groups;
    for (int i = 0; i < count(); ++i)
      groups.push_back(Guarded([&] { return file_->summarize(*file_, i); }));
    return groups;
  }

 private:
  int count() const { return static_cast<int>(file_->rows_in_group.size()); }

  std::shared_ptr<const GroupedFile> file_;
  Schema schema_;
  int next_ = 0;
};

using File = std::shared_ptr<arrow::io::RandomAccessFile>;

// Arrow's own allocator clears whole huge pages, which takes longer than most reads.
arrow::MemoryPool* Pool() {
  static auto* const pool = new arrow::CappedMemoryPool(arrow::system_memory_pool(),
                                                        static_cast<int64_t>(WorkingMemoryBytes()));
  return pool;
}

File Open(const std::filesystem::path& path, const ReadRequest& request) {
  SetWorkingMemory(request.working_memory_bytes);
  return Check(arrow::io::ReadableFile::Open(path, Pool()));
}

std::shared_ptr<parquet::arrow::FileReader> ParquetReader(
    const File& file, std::shared_ptr<parquet::FileMetaData> metadata,
    const std::vector<int>& dictionary_leaves = {}) {
  parquet::ReaderProperties properties(Pool());
  properties.enable_buffered_stream();
  properties.set_buffer_size(int64_t{256} * 1024);
  parquet::ArrowReaderProperties arrow_properties(/*use_threads=*/false);
  arrow_properties.set_batch_size(kBatchRows);
  arrow_properties.set_pre_buffer(false);
  arrow_properties.set_coerce_int96_timestamp_unit(arrow::TimeUnit::MICRO);
  for (const int leaf : dictionary_leaves) arrow_properties.set_read_dictionary(leaf, true);
  parquet::arrow::FileReaderBuilder builder;
  Check(builder.Open(file, properties, std::move(metadata)));
  return Check(builder.memory_pool(Pool())->properties(arrow_properties)->Build());
}

// GeoParquet names its columns of well-known binary in the file's metadata.
void MarkGeographies(const parquet::FileMetaData& metadata, std::vector<ArrowColumn>& columns) {
  const auto& entries = metadata.key_value_metadata();
  if (entries == nullptr || !entries->Contains("geo")) return;
  const Json geo = ParseJsonObject(Check(entries->Get("geo")));
  const auto described = JsonFields(geo).Object("columns");
  for (ArrowColumn& column : columns) {
    if (described && column.field.kind == kBytes && described->Has(column.field.name)) {
      column.field.kind = kGeography;
    }
  }
}

GroupedFile DescribeParquet(const File& file, const ReadRequest& request) {
  const auto reader = ParquetReader(file, nullptr);
  const auto metadata = reader->parquet_reader()->metadata();
  GroupedFile grouped{.bytes = Check(file->GetSize())};
  const auto& fields = reader->manifest().schema_fields;
  for (int i = 0; i < std::ssize(fields); ++i) {
    grouped.columns.push_back(DescribeColumn(
        *fields[i].field, metadata->schema()->group_node()->field(i).get(), request));
  }
  MarkGeographies(*metadata, grouped.columns);
  for (int i = 0; i < metadata->num_row_groups(); ++i) {
    grouped.rows_in_group.push_back(metadata->RowGroup(i)->num_rows());
  }
  grouped.summarize = [reader, metadata](const GroupedFile& own, int group) {
    return SummarizeRowGroup(*metadata->RowGroup(group), reader->manifest(), own.columns);
  };
  grouped.read = [file, reader, metadata](int group, const std::vector<int>& columns) -> Batches {
    std::vector<int> leaves;
    std::vector<int> dictionary_leaves;
    for (const int column : columns) {
      const parquet::arrow::SchemaField& field = reader->manifest().schema_fields[column];
      AddLeaves(field, leaves);
      if (field.is_leaf() && arrow::is_base_binary_like(field.field->type()->id()) &&
          HasSmallDictionary(*metadata->RowGroup(group)->ColumnChunk(field.column_index))) {
        dictionary_leaves.push_back(field.column_index);
      }
    }
    const auto own = ParquetReader(file, metadata, dictionary_leaves);
    const std::shared_ptr batches = Check(own->GetRecordBatchReader({group}, leaves));
    return [own, batches] {
      auto batch = Check(batches->Next());
      if (batch != nullptr) Check(batch->Validate());
      return batch;
    };
  };
  return grouped;
}

GroupedFile DescribeOrc(const File& file, const ReadRequest& request) {
  const std::shared_ptr reader = Check(arrow::adapters::orc::ORCFileReader::Open(file, Pool()));
  const auto schema = Check(reader->ReadSchema());
  GroupedFile grouped{.bytes = Check(file->GetSize())};
  for (const auto& field : schema->fields()) {
    grouped.columns.push_back(DescribeColumn(*field, nullptr, request));
  }
  for (int64_t i = 0; i < reader->NumberOfStripes(); ++i) {
    grouped.rows_in_group.push_back(reader->GetStripeInformation(i).num_rows);
  }
  grouped.summarize = [reader](const GroupedFile& own, int stripe) {
    return SummarizeStripe(own.rows_in_group[stripe], reader->GetStripeInformation(stripe).length,
                           own.columns);
  };
  grouped.read = [file](int stripe, const std::vector<int>& columns) -> Batches {
    return [batch = ReadOrcStripe(file, Pool(), stripe, columns)]() mutable {
      return std::exchange(batch, nullptr);
    };
  };
  return grouped;
}

}  // namespace

std::unique_ptr<TypedFile> OpenParquetFile(const std::filesystem::path& path,
                                           const ReadRequest& request) {
  const File file = Open(path, request);
  return std::make_unique<Groups>(Guarded([&] { return DescribeParquet(file, request); }));
}

std::unique_ptr<TypedFile> OpenOrcFile(const std::filesystem::path& path,
                                       const ReadRequest& request) {
  const File file = Open(path, request);
  return std::make_unique<Groups>(Guarded([&] { return DescribeOrc(file, request); }));
}

}  // namespace dremlin::formats

#include "formats/typed/typed_reader.h"

#include "base/module.h"
#include "formats/arrow/arrow_formats.h"
#include "formats/avro/avro_file.h"
#include "formats/column_names.h"
#include "formats/typed/common_schema.h"
#include "formats/typed/conversion.h"

namespace dremlin::formats {
namespace {

// How the columns of one file fill the table's.
struct FilePlan {
  std::vector<Type> file_types;
  std::vector<std::optional<size_t>> sources;
  std::vector<std::optional<Conversion>> conversions;
};

class ConvertingPart final : public RowPart {
 public:
  ConvertingPart(const FilePlan& plan, std::unique_ptr<RowPart> rows)
      : plan_(plan), rows_(std::move(rows)) {}

  size_t Read(std::span<ColumnWriter* const> columns, size_t capacity) override {
    std::vector<ColumnWriter*> file_columns(plan_.file_types.size());
    std::vector<std::unique_ptr<Column>> unconverted(columns.size());
    for (size_t i = 0; i < columns.size(); ++i) {
      if (columns[i] == nullptr || !plan_.sources[i]) continue;
      const size_t source = *plan_.sources[i];
      if (!plan_.conversions[i]->is_identity()) {
        unconverted[i] = std::make_unique<Column>(plan_.file_types[source], capacity);
      }
      file_columns[source] = unconverted[i] != nullptr ? unconverted[i].get() : columns[i];
    }
    const size_t rows = rows_->Read(file_columns, capacity);
    for (size_t i = 0; i < columns.size(); ++i) {
      if (unconverted[i] != nullptr) {
        const ColumnView view = unconverted[i]->View();
        for (size_t row = 0; row < rows; ++row) {
          plan_.conversions[i]->Convert({view, row}, *columns[i], row);
        }
      } else if (columns[i] != nullptr && !plan_.sources[i]) {
        for (size_t row = 0; row < rows; ++row) SetMissing(*columns[i], row);
      }
    }
    return rows;
  }

 private:
  const FilePlan& plan_;
  std::unique_ptr<RowPart> rows_;
};

class ConvertingBlock final : public Block {
 public:
  ConvertingBlock(std::shared_ptr<const FilePlan> plan, std::shared_ptr<const Block> block)
      : plan_(std::move(plan)), block_(std::move(block)) {}

  std::unique_ptr<RowPart> Read(BadRecords& bad_records) const override {
    return std::make_unique<ConvertingPart>(*plan_, block_->Read(bad_records));
  }

 private:
  std::shared_ptr<const FilePlan> plan_;
  std::shared_ptr<const Block> block_;
};

class ConvertingBlocks final : public FileBlocks {
 public:
  ConvertingBlocks(std::unique_ptr<TypedFile> file, const Schema& schema,
                   const ReadOptions& options)
      : file_(std::move(file)) {
    const Schema& own = file_->schema();
    plan_->file_types = TypesOf(own);
    plan_->sources = Conversion::MatchFields(own, schema, options);
    plan_->conversions.resize(schema.size());
    for (size_t i = 0; i < schema.size(); ++i) {
      if (const auto source = plan_->sources[i]) {
        plan_->conversions[i].emplace(own[*source], schema[i], options);
      }
    }
  }

  std::shared_ptr<const Block> Next() override {
    auto block = file_->Next();
    return block ? std::make_shared<ConvertingBlock>(plan_, std::move(block)) : nullptr;
  }
  int64_t bytes_read() const override { return file_->bytes_read(); }

 private:
  std::unique_ptr<TypedFile> file_;
  std::shared_ptr<FilePlan> plan_ = std::make_shared<FilePlan>();
};

class TypedReader final : public FormatReader {
 public:
  explicit TypedReader(const ReadRequest& request) : request_(request), schema_(request.schema) {
    if (!schema_.empty() || request.files.empty()) return;
    // BigQuery takes the schema of the file whose name is last.
    schema_ = SchemaOf(*std::ranges::max_element(request.files, {}, &SourceFile::uri));
    if (request.options.lenient && request.files.size() > 1) {
      for (const SourceFile& file : request.files) {
        const Schema own = SchemaOf(file);
        InFile(file, [&] { Widen(schema_, own); });
      }
    }
    SettleUntyped(schema_);
  }

  const Schema& schema() const override { return schema_; }

  std::unique_ptr<FileBlocks> Open(const SourceFile& file) const override {
    std::unique_ptr<TypedFile> typed = OpenTyped(file);
    if (request_.schema.empty()) RefuseTextAsOtherType(typed->schema(), schema_);
    return std::make_unique<ConvertingBlocks>(std::move(typed), schema_, request_.options);
  }

  std::vector<GroupSummary> SummarizeGroups(const SourceFile& source) const override {
    const std::unique_ptr<TypedFile> file = OpenTyped(source);
    const auto sources = Conversion::MatchFields(file->schema(), schema_, request_.options);
    std::vector<GroupSummary> groups;
    for (const GroupSummary& own : file->SummarizeGroups()) {
      GroupSummary& group = groups.emplace_back(schema_.size());
      for (size_t i = 0; i < schema_.size(); ++i) {
        if (!sources[i]) continue;
        const bool keeps_values =
            file->schema()[*sources[i]].kind == schema_[i].kind && !schema_[i].precision;
        group[i] = keeps_values ? own[*sources[i]] : ColumnSummary{own[*sources[i]].logical_bytes};
      }
    }
    return groups;
  }

 private:
  std::unique_ptr<TypedFile> OpenTyped(const SourceFile& file) const {
    if (request_.options.format == Format::kAvro) return OpenAvro(file.path, request_);
    const auto& arrow = Module<ArrowFormats>();
    return request_.options.format == Format::kOrc ? arrow.OpenOrc(file.path, request_)
                                                   : arrow.OpenParquet(file.path, request_);
  }

  Schema SchemaOf(const SourceFile& file) const {
    Schema schema = InFile(file, [&] { return Schema(OpenTyped(file)->schema()); });
    const ReadOptions& options = request_.options;
    if (options.lenient || options.column_name_map != ColumnNameMap::kUnspecified) Rename(schema);
    return schema;
  }

  void Rename(Schema& schema) const {
    for (Field& field : schema) {
      field.name = ColumnName(field.name, request_.options);
      Rename(field.fields);
    }
  }

  const ReadRequest& request_;
  Schema schema_;
};

}  // namespace

std::unique_ptr<FormatReader> MakeTypedReader(const ReadRequest& request) {
  return std::make_unique<TypedReader>(request);
}

}  // namespace dremlin::formats

#include "formats/text/text_writers.h"

#include "formats/output_file.h"
#include "formats/text/exported_text.h"
#include "types/json_text.h"

namespace dremlin::formats {
namespace {

class LineWriter : public FileWriter {
 public:
  LineWriter(const std::filesystem::path& path, Schema schema, const WriteOptions& options)
      : schema_(std::move(schema)), file_(path, options.compression == Compression::kGzip) {}

  void Write(std::span<const ColumnView> columns, size_t rows) final {
    constexpr size_t kBufferBytes = size_t{256} * 1024;
    for (size_t row = 0; row < rows; ++row) {
      AppendRow(columns, row);
      out_ += '\n';
      if (out_.size() < kBufferBytes) continue;
      file_.Write(out_);
      out_.clear();
    }
  }

  void Finish() final {
    file_.Write(out_);
    file_.Close();
  }

 protected:
  virtual void AppendRow(std::span<const ColumnView> columns, size_t row) = 0;

  // Valid until the next call.
  std::string_view TextOf(Cell cell) {
    if (cell.type().is(kString)) return cell.As<std::string_view>();
    text_.clear();
    AppendExportedText(text_, cell);
    return text_;
  }

  Schema schema_;
  std::string out_;

 private:
  OutputFile file_;
  std::string text_;
};

class CsvWriter final : public LineWriter {
 public:
  CsvWriter(const std::filesystem::path& path, const Schema& schema, const WriteOptions& options)
      : LineWriter(path, schema, options), delimiter_(options.delimiter) {
    for (size_t i = 0; options.print_header && i < schema.size(); ++i) {
      AppendCsvField(out_, schema[i].name, delimiter_);
      out_ += i + 1 < schema.size() ? delimiter_ : '\n';
    }
  }

 private:
  void AppendRow(std::span<const ColumnView> columns, size_t row) override {
    for (size_t i = 0; i < schema_.size(); ++i) {
      if (i > 0) out_ += delimiter_;
      if (!columns[i].IsNull(row)) AppendCsvField(out_, TextOf({columns[i], row}), delimiter_);
    }
  }

  char delimiter_;
};

class JsonWriter final : public LineWriter {
 public:
  using LineWriter::LineWriter;

 private:
  void AppendRow(std::span<const ColumnView> columns, size_t row) override {
    out_ += '{';
    for (size_t i = 0; i < schema_.size(); ++i) AppendMember(schema_[i], {columns[i], row});
    out_ += '}';
  }

  // BigQuery leaves out a NULL.
  void AppendMember(const Field& field, Cell cell) {
    if (cell.is_null() && field.mode != Mode::kRepeated) return;
    AppendKey(field.name);
    if (field.mode != Mode::kRepeated) return AppendValue(field, cell);
    out_ += '[';
    for (size_t i = 0; !cell.is_null() && i < cell.size(); ++i) {
      if (i > 0) out_ += ',';
      AppendValue(field, cell[i]);
    }
    out_ += ']';
  }

  void AppendKey(std::string_view name) {
    if (out_.back() != '{') out_ += ',';
    AppendJsonString(out_, name);
    out_ += ':';
  }

  // INT64 and the decimals are strings, which no reader rounds.
  void AppendValue(const Field& field, Cell cell) {
    if (cell.is_null()) {
      out_ += "null";
    } else if (field.kind == kStruct) {
      out_ += '{';
      for (size_t i = 0; i < cell.size(); ++i) AppendMember(field.fields[i], cell[i]);
      out_ += '}';
    } else if (field.kind == kRange) {
      out_ += '{';
      for (size_t i = 0; i < 2; ++i) {
        AppendKey(i == 0 ? "start" : "end");
        IsUnbounded(cell[i]) ? void(out_ += "null") : AppendJsonString(out_, TextOf(cell[i]));
      }
      out_ += '}';
    } else if (field.kind == kBool || field.kind == kJson ||
               (field.kind == kFloat64 && std::isfinite(cell.As<double>()))) {
      AppendExportedText(out_, cell);
    } else {
      AppendJsonString(out_, TextOf(cell));
    }
  }
};

}  // namespace

std::unique_ptr<FileWriter> CreateCsv(const std::filesystem::path& path, const Schema& schema,
                                      const WriteOptions& options) {
  return std::make_unique<CsvWriter>(path, schema, options);
}

std::unique_ptr<FileWriter> CreateJson(const std::filesystem::path& path, const Schema& schema,
                                       const WriteOptions& options) {
  return std::make_unique<JsonWriter>(path, schema, options);
}

}  // namespace dremlin::formats

// For tests: files in a scratch folder, and what loading them gives.
#pragma once

#include <gmock/gmock.h>

#include "base/ids.h"
#include "formats/file_source.h"
#include "types/value_text.h"

namespace dremlin::formats {

struct Loaded {
  std::string schema;             // As in "id INT64, name STRING".
  std::vector<std::string> rows;  // As in `1, "ash"`.
  ReadReport report;
  std::string error;

  std::string notes() const { return fmt::format("{}", fmt::join(report.notes, "\n")); }
};

class FilesTest : public testing::Test {
 protected:
  FilesTest() { std::filesystem::create_directory(folder_); }
  ~FilesTest() override {
    std::error_code ignored;
    std::filesystem::remove_all(folder_, ignored);
  }

  SourceFile NewFile(std::string_view bytes = "", std::string_view name = "") {
    const std::string number = std::to_string(files_++);
    std::ofstream(folder_ / number, std::ios::binary) << bytes;
    return {fmt::format("gs://b/{}", name.empty() ? number : name), folder_ / number};
  }

  // `options` is the JSON of a load job.
  Loaded Load(std::string_view bytes, std::string_view options, const Schema& schema = {}) {
    return LoadFiles({NewFile(bytes)}, options, schema);
  }

  static Loaded LoadFiles(const std::vector<SourceFile>& files, std::string_view options,
                          const Schema& schema = {}) {
    Loaded loaded;
    std::shared_ptr<const FileSource> source;
    try {
      source = OpenFiles(files, ReadOptionsFromJson(nlohmann::json::parse(options)), schema);
      for (const Field& field : source->schema()) {
        loaded.schema +=
            fmt::format("{}{} {}", loaded.schema.empty() ? "" : ", ", field.name, field.type());
      }
      for (const Batch& batch : ReadAll(*source)) AppendRows(batch, loaded.rows);
    } catch (const Error& error) {
      loaded.error = error.message();
    }
    if (source != nullptr) loaded.report = source->Report();
    return loaded;
  }

  static std::vector<Batch> ReadAll(const FileSource& source) {
    constexpr size_t kRows = 700;
    std::vector<Batch> batches;
    const auto scan = source.Scan();
    while (const auto part = scan->NextPart()) {
      do {
        Batch& batch = batches.emplace_back(source.ColumnTypes(), kRows);
        batch.Finish(part->Read(batch.Writers(), kRows));
      } while (batches.back().rows() > 0);
    }
    return batches;
  }

 private:
  static void AppendRows(const Batch& batch, std::vector<std::string>& rows) {
    for (size_t row = 0; row < batch.rows(); ++row) {
      std::string& text = rows.emplace_back();
      for (const ColumnView& column : batch.columns()) {
        if (!text.empty()) text += ", ";
        const Cell cell(column, row);
        column.type.is(kString) ? AppendLiteral(text, cell) : AppendPrintable(text, cell);
      }
    }
  }

  std::filesystem::path folder_ = std::filesystem::temp_directory_path() / RandomId();
  int files_ = 0;
};

}  // namespace dremlin::formats

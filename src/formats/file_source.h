// Files of any format as a source of rows, for load jobs and external tables.
#pragma once

#include <filesystem>
#include <memory>
#include <string>
#include <vector>

#include "base/error.h"
#include "formats/options.h"
#include "types/row_source.h"
#include "types/schema.h"
#include "types/value.h"

namespace dremlin::formats {

struct SourceFile {
  std::string uri;  // What messages call it.
  std::filesystem::path path;
};

struct ReadReport {
  int64_t input_bytes = 0;  // The size of all files.
  int64_t bytes_read = 0;   // How much of that is done.
  int64_t rows = 0;
  int64_t bad_records = 0;
  std::vector<Error> errors;       // The first bad records in file order, for status.errors.
  std::vector<std::string> notes;  // What the user should know of how the files were read.
  // A lenient load met a bad record past the rows that it sampled: `sample_all_rows` may help.
  bool sample_was_too_small = false;
};

// What a Parquet or ORC file says of one column of a group of its rows.
struct ColumnSummary {
  int64_t logical_bytes =
      0;  // As BigQuery counts them; an estimate where the file lacks the figure.
  std::optional<Value> least;  // These two are both known, or both not.
  std::optional<Value> greatest;
};
using GroupSummary = std::vector<ColumnSummary>;

// Which of one file's rows a scan needs.
struct FileSelection {
  bool is_read = true;
  std::vector<bool> skipped_groups;  // Empty to skip none.
};

class ColumnarCopies;

// Its rows obey the schema: REQUIRED columns, lengths and precisions are checked. Reading a part
// throws kInvalid once there are more bad records than the options allow.
class FileSource : public RowSource {
 public:
  virtual const Schema& schema() const = 0;
  // Of the latest scan. Any thread may ask, also while the scan runs or after it has failed.
  virtual ReadReport Report() const = 0;

  // The values of the last columns, which are the same for all rows of the file.
  virtual const std::vector<Value>& Constants(size_t file) const = 0;
  // Of the columns before those. Empty for a format whose rows are not in groups.
  virtual std::vector<GroupSummary> SummarizeGroups(size_t file) const = 0;
  // There is a selection for each file, or none. With `copies`, a file may be read from its copy
  // there, which `options_key` tells from copies made with other options.
  virtual std::unique_ptr<RowScan> ScanSome(std::vector<FileSelection> selections,
                                            ColumnarCopies* copies,
                                            std::string_view options_key) const = 0;

  std::unique_ptr<RowScan> Scan() const final { return ScanSome({}, nullptr, ""); }
  std::vector<Type> ColumnTypes() const final { return TypesOf(schema()); }
};

// With an empty schema, detects one, or takes the files' own. Otherwise CSV columns match its
// fields as the options say, and those of other formats by name; a field that the files lack is
// NULL. Hive partition keys are the last columns. Gzip is recognised by content.
std::shared_ptr<const FileSource> OpenFiles(std::vector<SourceFile> files,
                                            const ReadOptions& options, Schema schema = {});

inline Schema DetectSchema(std::vector<SourceFile> files, const ReadOptions& options) {
  return OpenFiles(std::move(files), options)->schema();
}

}  // namespace dremlin::formats

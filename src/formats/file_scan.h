// One pass over the files of a source: hands out their blocks, and keeps count of bad records.
#pragma once

#include <functional>
#include <map>

#include "formats/format_reader.h"
#include "types/value.h"

namespace dremlin::formats {

// What a scan has met so far. Any thread may use it.
class ScanLog {
 public:
  void AddProgress(int64_t bytes, int64_t rows);
  // Returns how many there are now.
  int64_t CountBadRecord();
  // Only the earliest few are kept.
  void KeepError(size_t file, Place place, Error error);
  ReadReport Report() const;

 private:
  mutable std::mutex mutex_;
  ReadReport totals_;
  std::map<std::pair<size_t, int64_t>, Error> errors_;
};

// All that scans share. It does not change.
struct OpenedFiles {
  ReadRequest request;
  std::unique_ptr<FormatReader> reader;
  // For each file, the values of the columns that follow the reader's.
  std::vector<std::vector<Value>> constants;
};

using FileOpener = std::function<std::unique_ptr<FileBlocks>(const SourceFile&)>;

// There is a selection for each file. A group of rows is a block.
std::unique_ptr<RowScan> ScanFiles(std::shared_ptr<const OpenedFiles> files,
                                   std::vector<FileSelection> selections, FileOpener open,
                                   std::shared_ptr<ScanLog> log);

}  // namespace dremlin::formats

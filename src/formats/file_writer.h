// Writes rows to a file, for extract jobs and EXPORT DATA.
#pragma once

#include <filesystem>
#include <memory>
#include <span>

#include "formats/options.h"
#include "types/column_view.h"
#include "types/schema.h"

namespace dremlin::formats {

class FileWriter {
 public:
  virtual ~FileWriter() = default;
  virtual void Write(std::span<const ColumnView> columns, size_t rows) = 0;
  // Completes the file. Without this call it is left unusable.
  virtual void Finish() = 0;
};

// Throws kInvalid if the format cannot hold the schema, as CSV cannot hold a record.
void CheckWritable(const Schema& schema, const WriteOptions& options);

// Checks the schema, then creates or replaces the file.
std::unique_ptr<FileWriter> CreateFile(const std::filesystem::path& path, const Schema& schema,
                                       const WriteOptions& options);

}  // namespace dremlin::formats

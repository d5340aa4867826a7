// Writes CSV and newline-delimited JSON.
#pragma once

#include "formats/file_writer.h"

namespace dremlin::formats {

std::unique_ptr<FileWriter> CreateCsv(const std::filesystem::path& path, const Schema& schema,
                                      const WriteOptions& options);
std::unique_ptr<FileWriter> CreateJson(const std::filesystem::path& path, const Schema& schema,
                                       const WriteOptions& options);

}  // namespace dremlin::formats

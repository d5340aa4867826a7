// The files and messages that this module reads and writes.
#pragma once

#include "formats/arrow/arrow_formats.h"

namespace dremlin::formats {

std::unique_ptr<TypedFile> OpenParquetFile(const std::filesystem::path& path,
                                           const ReadRequest& request);
std::unique_ptr<TypedFile> OpenOrcFile(const std::filesystem::path& path,
                                       const ReadRequest& request);
std::unique_ptr<FileWriter> CreateParquetFile(const std::filesystem::path& path,
                                              const Schema& schema, const WriteOptions& options);
std::unique_ptr<RowEncoder> NewIpcEncoder(const Schema& schema, IpcCompression compression);
std::unique_ptr<RowDecoder> NewIpcDecoder(std::string_view schema, const Schema& table);

}  // namespace dremlin::formats

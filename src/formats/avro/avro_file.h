// Reads and writes Avro container files.
#pragma once

#include "formats/file_writer.h"
#include "formats/row_encoder.h"
#include "formats/typed/typed_file.h"

namespace dremlin::formats {

std::unique_ptr<TypedFile> OpenAvro(const std::filesystem::path& path, const ReadRequest& request);

std::unique_ptr<FileWriter> CreateAvro(const std::filesystem::path& path, const Schema& schema,
                                       const WriteOptions& options);

// Rows without a container, as the Storage Read API gives them.
std::unique_ptr<RowEncoder> NewAvroEncoder(const Schema& schema);

}  // namespace dremlin::formats

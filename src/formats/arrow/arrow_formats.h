// Parquet, ORC and Arrow's own messages, which the arrow module reads and writes.
#pragma once

#include "formats/arrow/ipc_compression.h"
#include "formats/file_writer.h"
#include "formats/row_decoder.h"
#include "formats/row_encoder.h"
#include "formats/typed/typed_file.h"

namespace dremlin::formats {

class ArrowFormats {
 public:
  static constexpr std::string_view kModuleName = "arrow";

  virtual ~ArrowFormats() = default;
  virtual std::unique_ptr<TypedFile> OpenParquet(const std::filesystem::path& path,
                                                 const ReadRequest& request) const = 0;
  virtual std::unique_ptr<TypedFile> OpenOrc(const std::filesystem::path& path,
                                             const ReadRequest& request) const = 0;
  virtual std::unique_ptr<FileWriter> CreateParquet(const std::filesystem::path& path,
                                                    const Schema& schema,
                                                    const WriteOptions& options) const = 0;
  // With the types that the Storage Read API gives.
  virtual std::unique_ptr<RowEncoder> CreateIpcEncoder(const Schema& schema,
                                                       IpcCompression compression) const = 0;
  // Each message has one block, which is a record batch. Throws if the schemas do not fit.
  virtual std::unique_ptr<RowDecoder> CreateIpcDecoder(std::string_view schema,
                                                       const Schema& table) const = 0;
};

}  // namespace dremlin::formats

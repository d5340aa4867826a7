#include "base/module.h"
#include "formats/arrow/module/files.h"

namespace dremlin::formats {
namespace {

class Formats final : public ArrowFormats {
  std::unique_ptr<TypedFile> OpenParquet(const std::filesystem::path& path,
                                         const ReadRequest& request) const override {
    return OpenParquetFile(path, request);
  }
  std::unique_ptr<TypedFile> OpenOrc(const std::filesystem::path& path,
                                     const ReadRequest& request) const override {
    return OpenOrcFile(path, request);
  }
  std::unique_ptr<FileWriter> CreateParquet(const std::filesystem::path& path, const Schema& schema,
                                            const WriteOptions& options) const override {
    return CreateParquetFile(path, schema, options);
  }
  std::unique_ptr<RowEncoder> CreateIpcEncoder(const Schema& schema,
                                               IpcCompression compression) const override {
    return NewIpcEncoder(schema, compression);
  }
  std::unique_ptr<RowDecoder> CreateIpcDecoder(std::string_view schema,
                                               const Schema& table) const override {
    return NewIpcDecoder(schema, table);
  }
};

}  // namespace
}  // namespace dremlin::formats

DREMLIN_MODULE_ENTRY {
  static const dremlin::formats::Formats formats;
  return &formats;
}

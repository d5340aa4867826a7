#include "formats/file_writer.h"

#include "base/module.h"
#include "formats/arrow/arrow_formats.h"
#include "formats/avro/avro_file.h"
#include "formats/text/text_writers.h"

namespace dremlin::formats {

void CheckWritable(const Schema& schema, const WriteOptions& options) {
  if (options.format == Format::kOrc || options.format == Format::kSheets) {
    throw error::Invalid("Data cannot be exported as {}", FormatName(options.format));
  }
  for (const Field& field : schema) {
    if (options.format == Format::kCsv &&
        (field.kind == kStruct || field.mode == Mode::kRepeated)) {
      throw error::Invalid("Operation cannot be performed on a nested schema. Field: {}",
                           field.name);
    }
  }
}

std::unique_ptr<FileWriter> CreateFile(const std::filesystem::path& path, const Schema& schema,
                                       const WriteOptions& options) {
  CheckWritable(schema, options);
  if (options.format == Format::kCsv) return CreateCsv(path, schema, options);
  if (options.format == Format::kJson) return CreateJson(path, schema, options);
  if (options.format == Format::kAvro) return CreateAvro(path, schema, options);
  return Module<ArrowFormats>().CreateParquet(path, schema, options);
}

}  // namespace dremlin::formats

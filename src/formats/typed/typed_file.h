// A file that holds its own schema, and the values of such files.
#pragma once

#include "formats/format_reader.h"

namespace dremlin::formats {

// Its blocks give rows of its own schema, and throw on a value that BigQuery cannot hold.
class TypedFile : public FileBlocks {
 public:
  virtual const Schema& schema() const = 0;
  // One for each block, or none.
  virtual std::vector<GroupSummary> SummarizeGroups() const { return {}; }
};

// A column that has only NULLs and no type, as Arrow allows, is a text of no length.
inline Field UntypedField(std::string name) {
  return {.name = std::move(name), .kind = kString, .max_length = 0};
}
inline bool IsUntyped(const Field& field) { return field.kind == kString && field.max_length == 0; }

// The type that a decimal of the file is read as. With a schema, it is one that loses nothing.
TypeKind DecimalKind(int precision, int scale, const ReadRequest& request);

// Each of these writes a value of the column's type, or throws. `name` is for the message.
void StoreDecimal(std::string_view big_endian, int scale, std::string_view name, Output out);
// Days for a DATE; microseconds, after `count` is multiplied by `unit`, for the others.
void StoreTime(int64_t count, int64_t unit, std::string_view name, Output out);
// For STRING, BYTES, JSON, and DATETIME or GEOGRAPHY as text.
void StoreText(std::string_view bytes, std::string_view name, Output out);

}  // namespace dremlin::formats

// An Avro schema: how its values are encoded, and the fields that BigQuery makes of them.
#pragma once

#include "formats/format_reader.h"

namespace dremlin::formats::avro {

struct Node {
  enum class Encoding {
    kNull,
    kBoolean,
    kLong,
    kFloat,
    kDouble,
    kSized,  // Bytes or a string.
    kFixed,
    kEnum,
    kRecord,
    kRepeated,  // Of its one child. A map is an array of records.
    kUnion,
  };

  Encoding encoding = Encoding::kNull;
  Field field;  // Unused for kNull.
  std::vector<Node> children;
  std::optional<int> decimal_scale;
  int64_t unit = 1;  // Of a time: its length in microseconds.
  int64_t size = 0;  // Of kFixed.
  std::vector<std::string> symbols;
  bool is_record_of_branches = false;  // A union of several types besides null.
};

// The node is a record.
Node ParseSchema(std::string_view json, const ReadRequest& request);

// Removes one value of the record from the front of `in`, and writes its fields.
void DecodeRow(const Node& record, std::string_view& in, std::span<ColumnWriter* const> columns,
               size_t row);

}  // namespace dremlin::formats::avro

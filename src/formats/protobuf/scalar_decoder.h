// The conversions from a protocol buffer field to a column that is not a STRUCT.
#pragma once

#include "base/error.h"
#include "formats/cells/cell_parser.h"
#include "formats/protobuf/descriptor.h"

namespace dremlin::formats {

// `path` names the field in a message.
Error ProtoTypeMismatch(const ProtoField& from, const Field& to, std::string_view path);
Error MalformedProto();

class ScalarDecoder {
 public:
  // Throws if the Storage Write API has no such conversion.
  ScalarDecoder(const ProtoField& from, const Field& to, std::string_view path);

  // These throw if the column cannot hold the value.
  void Store(const protobuf::Field& value, ColumnWriter& column, size_t row) const;
  // For the default that a descriptor gives the field.
  void StoreDefault(std::string_view text, ColumnWriter& column, size_t row) const;

 private:
  void StoreMessage(std::string_view bytes, ColumnWriter& column, size_t row) const;
  void StorePlain(const protobuf::Field& value, ColumnWriter& column, size_t row) const;
  void StoreInteger(Int128 number, ColumnWriter& column, size_t row) const;
  void StoreFloat(double number, ColumnWriter& column, size_t row) const;
  void StoreBytes(std::string_view bytes, ColumnWriter& column, size_t row) const;
  void StoreParsed(std::string_view text, ColumnWriter& column, size_t row) const;

  Field to_;
  CellParser parser_;
  bool is_message_;
  ProtoType type_;  // Of a wrapper such as Int64Value, the type inside it.
  const ProtoEnum* labels_;
};

}  // namespace dremlin::formats

// Reads rows that are protocol buffer messages, straight from their bytes.
#pragma once

#include <memory>

#include "formats/row_decoder.h"
#include "types/schema.h"

namespace dremlin::formats {

// `descriptor` is a serialized DescriptorProto, and each block is one row. Throws if its fields do
// not fit the table's.
std::unique_ptr<RowDecoder> NewProtoDecoder(std::string_view descriptor, const Schema& table);

}  // namespace dremlin::formats

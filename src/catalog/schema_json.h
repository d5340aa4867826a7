// Schemas and types as REST spells them.
#pragma once

#include "base/json_fields.h"
#include "types/schema.h"

namespace dremlin {

// "INTEGER", "RECORD" and so on.
std::string_view RestTypeName(TypeKind kind);
std::string_view ModeName(Mode mode);

// TableSchema.
Json SchemaJson(const Schema& schema);
Schema SchemaFromJson(const JsonFields& json);

// StandardSqlDataType.
Json DataTypeJson(const Type& type);
Type DataTypeFromJson(const JsonFields& json);

// "ROUND_HALF_EVEN" and so on; empty for kUnspecified.
std::string_view RoundingModeName(RoundingMode mode);
RoundingMode RoundingModeNamed(std::string_view name);

// Whether the collation is 'und:ci'. Throws if it is neither that nor the default.
bool IsCaseInsensitiveCollation(std::string_view collation);

}  // namespace dremlin

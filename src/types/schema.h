// The columns of a table or a result: types, with the modes and options that only columns have.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "types/type.h"

namespace dremlin {

enum class Mode { kNullable, kRequired, kRepeated };
enum class RoundingMode { kUnspecified, kHalfAwayFromZero, kHalfEven };

// Shaped like REST's TableFieldSchema: an ARRAY is a field whose mode is kRepeated.
struct Field {
  std::string name;
  TypeKind kind = kString;
  Mode mode = Mode::kNullable;
  std::vector<Field> fields;       // Of a STRUCT.
  TypeKind range_element = kDate;  // Of a RANGE.
  bool case_insensitive = false;
  std::optional<int64_t> max_length;  // STRING(n) and BYTES(n).
  std::optional<int64_t> precision;   // NUMERIC(p, s) and BIGNUMERIC(p, s).
  std::optional<int64_t> scale;
  RoundingMode rounding_mode = RoundingMode::kUnspecified;
  std::string default_expression;  // GoogleSQL; empty if there is none.
  std::string description;

  // A nullable or repeated field. Anonymous struct fields are named _field_1, _field_2 and so on.
  static Field Of(std::string name, const Type& type);
  Type type() const;
  bool operator==(const Field&) const = default;
};

using Schema = std::vector<Field>;

std::vector<Type> TypesOf(const Schema& schema);
// Column names match regardless of case.
std::optional<size_t> FindField(const Schema& schema, std::string_view name);

}  // namespace dremlin

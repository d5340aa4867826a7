// GoogleSQL's types.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace dremlin {

// Unscoped, so that a signature reads {kString, kInt64}.
enum TypeKind : uint8_t {
  kBool,
  kInt64,
  kNumeric,
  kBigNumeric,
  kFloat64,
  kString,
  kBytes,
  kDate,
  kTime,
  kDatetime,
  kTimestamp,
  kInterval,
  kJson,
  kGeography,
  kRange,
  kArray,
  kStruct,
};

// "INT64", "ARRAY" and so on.
std::string_view KindName(TypeKind kind);
// Takes any letter case, and the aliases of both SQL and REST (INTEGER, FLOAT, RECORD, DECIMAL).
std::optional<TypeKind> KindNamed(std::string_view name);

struct StructField;

class Type {
 public:
  Type(TypeKind scalar = kInt64) : kind_(scalar) {}
  static Type ArrayOf(Type element);
  static Type RangeOf(Type element);
  static Type StructOf(std::vector<StructField> fields);
  // STRING with the collation 'und:ci', the only one that BigQuery has besides the default.
  static Type CaseInsensitiveString();

  TypeKind kind() const { return kind_; }
  bool is(TypeKind kind) const { return kind_ == kind; }
  bool is_number() const { return kind_ >= kInt64 && kind_ <= kFloat64; }
  bool is_case_insensitive() const { return case_insensitive_; }

  const Type& element() const;                     // Of an ARRAY or a RANGE.
  const std::vector<StructField>& fields() const;  // Empty unless this is a STRUCT.

  // Whether this type, or one nested in it, is of the kind.
  bool Contains(TypeKind kind) const;
  bool HasCollation() const;
  Type WithoutCollation() const;

  bool SupportsEquality() const;
  bool SupportsOrdering() const;
  bool SupportsGrouping() const;

  // The SQL spelling, such as "ARRAY<STRUCT<x INT64>>".
  std::string ToString() const;

  // Equal but for field names and collation, and so stored alike.
  bool IsEquivalentTo(const Type& other) const;
  // Compares field names regardless of case, and ignores collation.
  bool operator==(const Type& other) const;

 private:
  Type(TypeKind kind, std::vector<StructField> parts);
  const std::vector<StructField>& parts() const;

  TypeKind kind_;
  bool case_insensitive_ = false;
  std::shared_ptr<const std::vector<StructField>> parts_;
};

struct StructField {
  std::string name;  // Empty if anonymous.
  Type type;
};

// Lets fmt print a type.
inline std::string format_as(const Type& type) { return type.ToString(); }

}  // namespace dremlin

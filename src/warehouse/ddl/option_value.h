// The value of one entry of OPTIONS(...), read as the type that its name calls for.
#pragma once

#include "base/json_fields.h"
#include "sql/syntax/ddl_tree.h"
#include "warehouse/context.h"

namespace dremlin::warehouse::ddl {

// ARRAY<STRUCT<STRING, STRING>>, the type of labels and tags.
Type PairsType();

// NULL resets an option, so it reads as absent, empty or false.
class OptionValue {
 public:
  // Throws if a name is repeated. The results refer to both arguments.
  static std::vector<OptionValue> AllOf(const Context& context, const sql::ast::Options& options);

  const std::string& name() const { return name_; }  // In lower case.
  Error Unknown() const;

  Value As(const Type& type) const;
  std::string String() const;
  bool Flag() const;
  std::optional<int64_t> Int64() const;
  std::optional<int64_t> TimestampMicros() const;
  // A number of days, which may have a fraction.
  std::optional<int64_t> DaysAsMillis() const;
  std::vector<std::string> Strings() const;
  // The same, but one string may be written without brackets.
  std::vector<std::string> StringOrStrings() const;
  Labels Pairs() const;
  // `type` is BOOL, INT64, STRING or ARRAY<STRING>.
  Json ToJson(const Type& type) const;
  void KeepIn(KeptOptions& kept, const Type& type) const;

 private:
  OptionValue(const Context& context, const sql::ast::Option& option);

  const Context* context_;
  const sql::ast::Option* option_;
  std::string name_;
};

}  // namespace dremlin::warehouse::ddl

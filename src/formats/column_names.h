// Makes legal column names of the names that files have.
#pragma once

#include <set>
#include <string>
#include <string_view>

#include "formats/options.h"
#include "types/schema.h"

namespace dremlin::formats {

// Empty if nothing of the name is left. A name that the options forbid to change is kept, for the
// table's own check to refuse.
std::string ColumnName(std::string_view name, const ReadOptions& options);

// The field that a file's column of this name belongs to.
std::optional<size_t> FindNamedField(const Schema& schema, std::string_view name,
                                     const ReadOptions& options);

// The name of a column that has none, such as int64_field_0.
std::string GeneratedName(TypeKind kind, size_t position);

// The names of one table or record, which must differ by more than case.
class UniqueNames {
 public:
  // The name, with its position appended if it is taken.
  std::string Claim(std::string name, size_t position);

 private:
  std::set<std::string> taken_;
};

}  // namespace dremlin::formats

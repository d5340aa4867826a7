// A user's function, table function or procedure, with its body as text.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "catalog/metadata.h"
#include "catalog/names.h"
#include "types/type.h"

namespace dremlin {

enum class RoutineKind { kScalarFunction, kAggregateFunction, kTableFunction, kProcedure };
enum class RoutineLanguage { kSql, kJavaScript };
enum class Determinism { kUnspecified, kDeterministic, kNotDeterministic };

struct RoutineArgument {
  enum class Mode { kUnspecified, kIn, kOut, kInOut };

  std::string name;
  // Absent for ANY TYPE and ANY TABLE. The columns of TABLE<...> are the fields of a STRUCT.
  std::optional<Type> type;
  bool is_table = false;
  bool not_aggregate = false;      // Of an aggregate function.
  Mode mode = Mode::kUnspecified;  // Of a procedure.
};

struct Routine {
  RoutineName name;  // A temporary function has no project and no dataset.
  RoutineKind kind = RoutineKind::kScalarFunction;
  RoutineLanguage language = RoutineLanguage::kSql;
  std::vector<RoutineArgument> arguments;
  // Absent if it is inferred. The columns of a table function are the fields of a STRUCT.
  std::optional<Type> return_type;
  // An expression, a query, a BEGIN ... END block, or JavaScript.
  std::string body;
  std::vector<std::string> imported_libraries;
  Determinism determinism = Determinism::kUnspecified;
  Metadata metadata;
};

}  // namespace dremlin

// JSONPath, in the three dialects that BigQuery's functions take.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "types/json_cursor.h"

namespace dremlin::functions::json {

enum class Dialect {
  kLegacy,     // JSON_EXTRACT and its family quote a key as ['a.b'].
  kStandard,   // JSON_VALUE and its family quote a key as ."a.b".
  kWithModes,  // Likewise, and the path may start with lax or lax recursive.
  kMutator,    // Likewise without modes, and .0 is only a key and [0] only an index.
};

// How far arrays are unwrapped where an object is expected: never, by one level, or fully.
enum class Mode { kStrict, kLax, kLaxRecursive };

// What to take from an object, and what from an array. At least one is set.
struct Step {
  std::optional<std::string_view> key;
  std::optional<size_t> index;
};

class Path {
 public:
  // Throws error::InvalidQuery.
  Path(std::string_view text, Dialect dialect);
  Path(Path&&) = default;

  Mode mode() const { return mode_; }
  const std::vector<Step>& steps() const { return steps_; }

 private:
  Mode mode_ = Mode::kStrict;
  std::vector<std::string> keys_;
  std::vector<Step> steps_;  // These point into keys_.
};

// A kernel's parameter.
template <Dialect kDialect>
struct PathIn : Path {
  static PathIn Prepare(std::string_view text) { return {{text, kDialect}}; }
};

// Moves the cursor from a value to a part of it, reading no further than it must.
bool Enter(JsonCursor& cursor, const Step& step);
bool Enter(JsonCursor& cursor, const Path& path);

// Appends a key as the standard dialect spells it.
void AppendPathKey(std::string& out, std::string_view key);

}  // namespace dremlin::functions::json

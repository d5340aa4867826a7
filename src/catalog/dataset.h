// A dataset's own settings; the Catalog knows what is in it.
#pragma once

#include <optional>
#include <string>

#include "catalog/metadata.h"
#include "catalog/names.h"
#include "types/schema.h"

namespace dremlin {

inline constexpr std::string_view kDefaultLocation = "US";
inline constexpr int64_t kMinTimeTravelHours = 48;
inline constexpr int64_t kMaxTimeTravelHours = 168;

struct Dataset {
  DatasetName name;
  Metadata metadata;
  std::string location{kDefaultLocation};
  // New tables take these defaults when they are created.
  std::optional<int64_t> default_table_expiration_ms;
  std::optional<int64_t> default_partition_expiration_ms;
  std::string default_collation;
  RoundingMode default_rounding_mode = RoundingMode::kUnspecified;
  // Whether its own name and those of its tables match regardless of case.
  bool is_case_insensitive = false;
  int64_t max_time_travel_hours = kMaxTimeTravelHours;
  // Of a script or a session: it has no history, and no restart keeps it.
  bool is_temporary = false;
};

}  // namespace dremlin

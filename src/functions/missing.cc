#include "functions/missing.h"

#include <array>

#include "base/ascii.h"
#include "base/error.h"

namespace dremlin::functions {

std::span<const MissingFunction> MissingFunctions() {
  static constexpr auto kMissing = std::to_array<MissingFunction>({
      {"AI.*", "Vertex AI"},
      {"DLP_DETERMINISTIC_DECRYPT", "Cloud KMS"},
      {"DLP_DETERMINISTIC_ENCRYPT", "Cloud KMS"},
      {"DLP_KEY_CHAIN", "Cloud KMS"},
      {"KEYS.KEYSET_CHAIN", "Cloud KMS"},
      {"KEYS.NEW_WRAPPED_KEYSET", "Cloud KMS"},
      {"KEYS.REWRAP_KEYSET", "Cloud KMS"},
      {"KEYS.ROTATE_WRAPPED_KEYSET", "Cloud KMS"},
      {"ML.*", "BigQuery ML"},
      {"OBJ.*", "object tables"},
      {"ST_REGIONSTATS", "Earth Engine"},
  });
  return kMissing;
}

void RefuseIfMissing(std::string_view name) {
  for (const auto& [missing, needs] : MissingFunctions()) {
    const bool is_family = missing.ends_with('*');
    if (is_family ? StartsWithIgnoreCase(name, missing.substr(0, missing.size() - 1))
                  : EqualsIgnoreCase(name, missing)) {
      throw error::Unsupported(fmt::format("{}, which needs {}", ToUpper(name), needs));
    }
  }
}

}  // namespace dremlin::functions

#include "functions/missing.h"

#include <array>

#include "base/ascii.h"
#include "base/error.h"

namespace dremlin::functions {

std::span<const MissingFunction> MissingFunctions() {
  static constexpr auto kMissing = std::to_array<MissingFunction>({
      {"AGG", "measure columns"},
      {"AI.*", "Vertex AI"},
      {"DLP_DETERMINISTIC_DECRYPT", "Cloud KMS"},
      {"DLP_DETERMINISTIC_ENCRYPT", "Cloud KMS"},
      {"DLP_KEY_CHAIN", "Cloud KMS"},
      {"EXTERNAL_OBJECT_TRANSFORM", "object tables"},
      {"EXTERNAL_QUERY", "connections to other databases"},
      {"DESTINATION_NODE_ID", "property graphs"},
      {"EDGES", "property graphs"},
      {"ELEMENT_ID", "property graphs"},
      {"GRAPH_TABLE", "property graphs"},
      {"LABELS", "property graphs"},
      {"NODES", "property graphs"},
      {"PATH_FIRST", "property graphs"},
      {"PATH_LAST", "property graphs"},
      {"PATH_LENGTH", "property graphs"},
      {"SOURCE_NODE_ID", "property graphs"},
      {"KEYS.KEYSET_CHAIN", "Cloud KMS"},
      {"KEYS.NEW_WRAPPED_KEYSET", "Cloud KMS"},
      {"KEYS.REWRAP_KEYSET", "Cloud KMS"},
      {"KEYS.ROTATE_WRAPPED_KEYSET", "Cloud KMS"},
      {"ML.*", "BigQuery ML"},
      {"OBJ.*", "object tables"},
      {"ST_REGIONSTATS", "Earth Engine"},
      {"VECTOR_INDEX.*", "vector indexes that hold data"},
      {"VECTOR_SEARCH", "a search for nearest neighbours"},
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

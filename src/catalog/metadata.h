// What datasets, tables and routines all carry besides their definition.
#pragma once

#include <cstdint>
#include <map>
#include <string>

namespace dremlin {

using Labels = std::map<std::string, std::string>;

// Throws BigQuery's error for too many labels, or a key or value that it would refuse.
void CheckLabels(const Labels& labels);

// An entry of OPTIONS(...) that is only kept, spelled as INFORMATION_SCHEMA shows it.
struct KeptOption {
  std::string type;     // Such as "BOOL".
  std::string literal;  // Such as "true".
  bool operator==(const KeptOption&) const = default;
};

using KeptOptions = std::map<std::string, KeptOption>;

// The kept field that holds a table's grants. It is no part of the table's resource.
inline constexpr const char* kIamPolicyField = "iamPolicy";

struct Metadata {
  std::string description;
  std::string friendly_name;
  Labels labels;
  // Both are set when a change commits.
  int64_t creation_micros = 0;
  int64_t modified_micros = 0;
  KeptOptions kept_options;
  // REST fields that are only kept, each as JSON text.
  std::map<std::string, std::string> kept_fields;
};

}  // namespace dremlin

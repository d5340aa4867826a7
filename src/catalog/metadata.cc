#include "catalog/metadata.h"

#include <algorithm>

#include "base/ascii.h"
#include "base/error.h"

namespace dremlin {
namespace {

constexpr size_t kMaxLabels = 64;
constexpr ptrdiff_t kMaxLabelCharacters = 63;

bool IsLowerCaseOrInternational(char c) {
  return (c >= 'a' && c <= 'z') || static_cast<unsigned char>(c) >= 0x80;
}

bool IsLabelText(std::string_view text) {
  const auto starts_character = [](char c) { return (c & 0xC0) != 0x80; };
  return std::ranges::count_if(text, starts_character) <= kMaxLabelCharacters &&
         std::ranges::all_of(text, [](char c) {
           return IsLowerCaseOrInternational(c) || IsDigit(c) || c == '_' || c == '-';
         });
}

}  // namespace

void CheckLabels(const Labels& labels) {
  if (labels.size() > kMaxLabels) throw error::Invalid("At most {} labels are allowed", kMaxLabels);
  for (const auto& [key, value] : labels) {
    if (key.empty() || !IsLowerCaseOrInternational(key[0]) || !IsLabelText(key)) {
      throw error::Invalid("Label key \"{}\" has invalid characters or is too long.", key);
    }
    if (!IsLabelText(value)) {
      throw error::Invalid("Label value \"{}\" has invalid characters or is too long.", value);
    }
  }
}

}  // namespace dremlin

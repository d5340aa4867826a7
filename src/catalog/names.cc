#include "catalog/names.h"

#include <algorithm>

#include "base/ascii.h"
#include "base/error.h"

namespace dremlin {
namespace {

constexpr size_t kMaxIdBytes = 1024;
constexpr size_t kMaxRoutineIdBytes = 256;

bool IsTableIdByte(char c) {
  return IsWordCharacter(c) || c == '-' || c == ' ' || static_cast<unsigned char>(c) >= 0x80;
}

}  // namespace

void CheckDatasetId(std::string_view id) {
  if (id.empty() || id.size() > kMaxIdBytes || !std::ranges::all_of(id, IsWordCharacter)) {
    throw error::Invalid(
        "Invalid dataset ID \"{}\". Dataset IDs must be alphanumeric (plus underscores) and must "
        "be at most {} characters long.",
        id, kMaxIdBytes);
  }
}

void CheckTableId(std::string_view id) {
  if (id.empty() || id.size() > kMaxIdBytes || !std::ranges::all_of(id, IsTableIdByte)) {
    throw error::Invalid(
        "Invalid table ID \"{}\". Table IDs may hold letters, digits, underscores, dashes and "
        "spaces, and must be at most {} bytes long.",
        id, kMaxIdBytes);
  }
}

void CheckRoutineId(std::string_view id) {
  if (id.empty() || id.size() > kMaxRoutineIdBytes || !std::ranges::all_of(id, IsWordCharacter)) {
    throw error::Invalid(
        "Invalid routine ID \"{}\". Routine IDs must be alphanumeric (plus underscores) and must "
        "be at most {} characters long.",
        id, kMaxRoutineIdBytes);
  }
}

}  // namespace dremlin

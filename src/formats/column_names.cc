#include "formats/column_names.h"

#include <unicode/uchar.h>

#include "base/ascii.h"
#include "base/encoding.h"
#include "base/limits.h"
#include "formats/text/unicode.h"

namespace dremlin::formats {
namespace {

bool IsOfAnyAlphabet(char32_t character) {
  constexpr uint32_t kCategories = U_GC_L_MASK | U_GC_M_MASK | U_GC_N_MASK | U_GC_PC_MASK;
  return (U_GET_GC_MASK(static_cast<UChar32>(character)) & kCategories) != 0;
}

bool IsOfFlexibleName(char32_t character) {
  return IsOfAnyAlphabet(character) ||
         std::u32string_view(U"-&%=+:'<>#| ").find(character) != std::u32string_view::npos;
}

bool IsOfPlainName(char32_t character) {
  return character < 0x80 && IsWordCharacter(static_cast<char>(character));
}

// Replaces each other character by '_', or with `tidy` each run of them between two words.
std::string Keeping(std::string_view name, bool (*allowed)(char32_t), bool tidy) {
  std::string kept;
  bool gap = false;
  for (size_t count = 1; !name.empty() && count < limits::kMaxColumnNameLength; ++count) {
    const char32_t character = TakeCodePoint(name);
    if (!allowed(character) && tidy) {
      gap = !kept.empty();
      continue;
    }
    if (std::exchange(gap, false)) kept += '_';
    AppendUtf8(kept, allowed(character) ? character : U'_');
  }
  return kept;
}

}  // namespace

std::string ColumnName(std::string_view name, const ReadOptions& options) {
  if (options.column_name_map == ColumnNameMap::kStrict) return std::string(name);
  if (options.column_name_map == ColumnNameMap::kV2) return Keeping(name, IsOfFlexibleName, false);
  const bool tidy = options.lenient && options.column_name_map == ColumnNameMap::kUnspecified;
  const std::string kept = Keeping(name, tidy ? IsOfAnyAlphabet : IsOfPlainName, tidy);
  return !kept.empty() && IsDigit(kept[0]) ? "_" + kept : kept;
}

std::optional<size_t> FindNamedField(const Schema& schema, std::string_view name,
                                     const ReadOptions& options) {
  const auto index = FindField(schema, name);
  const bool is_renamed = options.autodetect || options.lenient ||
                          options.column_name_map != ColumnNameMap::kUnspecified;
  return index || !is_renamed ? index : FindField(schema, ColumnName(name, options));
}

std::string GeneratedName(TypeKind kind, size_t position) {
  return fmt::format("{}_field_{}", kind == kFloat64 ? "double" : ToLower(KindName(kind)),
                     position);
}

std::string UniqueNames::Claim(std::string name, size_t position) {
  while (!taken_.insert(ToLower(name)).second) name += fmt::format("_{}", position);
  return name;
}

}  // namespace dremlin::formats

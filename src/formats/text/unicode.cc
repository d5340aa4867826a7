#include "formats/text/unicode.h"

#include <unicode/bytestream.h>
#include <unicode/normalizer2.h>
#include <unicode/uniset.h>
#include <unicode/utf8.h>

#include "base/ascii.h"
#include "base/encoding.h"

namespace dremlin::formats {

std::string RepairedUtf8(std::string_view bytes) {
  std::string text;
  while (!bytes.empty()) AppendUtf8(text, TakeCodePoint(bytes));
  return text;
}

std::string Latin1ToUtf8(std::string_view bytes) {
  std::string text;
  for (const char byte : bytes) AppendUtf8(text, static_cast<uint8_t>(byte));
  return text;
}

std::optional<std::string> ComposedUtf8(std::string_view text, bool has_escapes) {
  // No character below U+0300 combines, and this test is many times faster than ICU's.
  uint8_t highest = 0;
  for (const char byte : text) highest = std::max(highest, static_cast<uint8_t>(byte));
  if (highest < 0xCC) return std::nullopt;

  UErrorCode status = U_ZERO_ERROR;
  const icu::Normalizer2* nfc = icu::Normalizer2::getNFCInstance(status);
  if (U_FAILURE(status) || nfc->isNormalizedUTF8(text, status)) return std::nullopt;
  // The Greek question mark would become a semicolon, and a long solidus would join a < or an =.
  const icu::UnicodeSet changeable(u"[^\\u037E\\u0338]", status);
  const icu::FilteredNormalizer2 normalizer(*nfc, changeable);
  std::string composed;
  icu::StringByteSink<std::string> sink(&composed);
  for (std::string_view rest = text; !rest.empty();) {
    const size_t plain = has_escapes ? std::min(rest.find('\\'), rest.size()) : rest.size();
    normalizer.normalizeUTF8(0, rest.substr(0, plain), sink, nullptr, status);
    const std::string_view escape =
        rest.substr(plain, rest.substr(plain).starts_with("\\u") ? 6 : 2);
    composed += escape;
    rest.remove_prefix(plain + escape.size());
  }
  if (composed == text) return std::nullopt;
  return composed;
}

char32_t TakeCodePoint(std::string_view& text) {
  const auto* bytes = reinterpret_cast<const uint8_t*>(text.data());
  const int length = static_cast<int>(std::min<size_t>(text.size(), U8_MAX_LENGTH));
  int taken = 0;
  UChar32 character = 0;
  U8_NEXT_OR_FFFD(bytes, taken, length, character);  // NOLINT(bugprone-inc-dec-in-conditions)
  text.remove_prefix(taken);
  return character;
}

std::string_view TrimBlanks(std::string_view text) {
  constexpr std::string_view kNoBreakSpace = "\u00A0";
  while (!text.empty() && (IsSpace(text.front()) || text.starts_with(kNoBreakSpace))) {
    text.remove_prefix(IsSpace(text.front()) ? 1 : kNoBreakSpace.size());
  }
  while (!text.empty() && (IsSpace(text.back()) || text.ends_with(kNoBreakSpace))) {
    text.remove_suffix(IsSpace(text.back()) ? 1 : kNoBreakSpace.size());
  }
  return text;
}

}  // namespace dremlin::formats

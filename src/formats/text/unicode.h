// The few Unicode operations that reading files needs.
#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace dremlin::formats {

// With U+FFFD for each run of bytes that is not UTF-8.
std::string RepairedUtf8(std::string_view bytes);
std::string Latin1ToUtf8(std::string_view bytes);

// The text with accents joined to their letters (NFC), unless it is so already.
// No delimiter comes or goes, and with `has_escapes` JSON's escapes stay as they are.
std::optional<std::string> ComposedUtf8(std::string_view text, bool has_escapes);

// Removes the first character of the text, which is not empty. A bad byte is U+FFFD.
char32_t TakeCodePoint(std::string_view& text);

// Without the spaces around it, no-break ones included.
std::string_view TrimBlanks(std::string_view text);

}  // namespace dremlin::formats

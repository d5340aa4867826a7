// Bytes as text: UTF-8 validity, base64 and hexadecimal.
#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace dremlin {

bool IsValidUtf8(std::string_view bytes);
void AppendUtf8(std::string& out, char32_t code_point);

std::string ToBase64(std::string_view bytes);
// Takes the standard and the URL-safe alphabet, with or without padding.
std::optional<std::string> FromBase64(std::string_view text);

std::string ToHex(std::string_view bytes);

}  // namespace dremlin

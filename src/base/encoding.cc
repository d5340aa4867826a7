#include "base/encoding.h"

#include <openssl/evp.h>
#include <simdjson.h>
#include <unicode/utf8.h>

#include <array>

#include "base/ascii.h"

namespace dremlin {
namespace {

const unsigned char* Unsigned(const char* bytes) {
  return reinterpret_cast<const unsigned char*>(bytes);
}

}  // namespace

bool IsValidUtf8(std::string_view bytes) { return simdjson::validate_utf8(bytes); }

void AppendUtf8(std::string& out, char32_t code_point) {
  std::array<char, U8_MAX_LENGTH> bytes{};
  size_t size = 0;
  U8_APPEND_UNSAFE(bytes, size, code_point);
  out.append(bytes.data(), size);
}

std::string ToBase64(std::string_view bytes) {
  std::string text((bytes.size() + 2) / 3 * 4, '\0');
  EVP_EncodeBlock(reinterpret_cast<unsigned char*>(text.data()), Unsigned(bytes.data()),
                  static_cast<int>(bytes.size()));
  return text;
}

std::optional<std::string> FromBase64(std::string_view text) {
  std::string digits;
  for (char c : text) {
    if (!IsSpace(c)) digits += c == '-' ? '+' : c == '_' ? '/' : c;
  }
  const size_t padded_size = digits.size();
  digits.erase(digits.find_last_not_of('=') + 1);
  const size_t missing = (4 - digits.size() % 4) % 4;
  const bool well_padded = padded_size == digits.size() || padded_size == digits.size() + missing;
  if (missing == 3 || !well_padded || digits.find('=') != std::string::npos) return std::nullopt;

  digits.append(missing, 'A');
  std::string bytes(digits.size() / 4 * 3, '\0');
  if (EVP_DecodeBlock(reinterpret_cast<unsigned char*>(bytes.data()), Unsigned(digits.data()),
                      static_cast<int>(digits.size())) < 0) {
    return std::nullopt;
  }
  bytes.resize(bytes.size() - missing);
  return bytes;
}

std::string ToHex(std::string_view bytes) {
  constexpr std::string_view kDigits = "0123456789abcdef";
  std::string text(bytes.size() * 2, '\0');
  char* next = text.data();
  for (unsigned char byte : bytes) {
    *next++ = kDigits[byte >> 4];
    *next++ = kDigits[byte & 15];
  }
  return text;
}

}  // namespace dremlin

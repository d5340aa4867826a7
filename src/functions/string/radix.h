// Bytes as digits in base 2, 8, 16 or 32. The readers return false if the text is malformed.
#pragma once

#include <string>
#include <string_view>

namespace dremlin::functions {

// The bytes as one big-endian number, with leading zeros. A digit has 1, 3 or 4 bits. The reader
// supplies the zeros that a short first byte lacks.
void AppendDigits(std::string& out, std::string_view bytes, int bits_per_digit);
bool AppendFromDigits(std::string& out, std::string_view digits, int bits_per_digit);

// RFC 4648. The reader takes either letter case, with or without padding.
void AppendBase32(std::string& out, std::string_view bytes);
bool AppendFromBase32(std::string& out, std::string_view text);

}  // namespace dremlin::functions

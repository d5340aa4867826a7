#include "types/geography.h"

#include "base/ascii.h"
#include "types/geography/builder.h"
#include "types/geography/notation.h"

namespace dremlin {

Checked<std::string> ParseGeography(std::string_view text) {
  text = TrimSpace(text);
  if (text.starts_with('{')) return geography::BuildFromGeoJson(text, /*make_valid=*/false);
  const bool is_hex = text.starts_with('0');
  return geography::Build(is_hex ? geography::ReadHexWkb(text) : geography::ReadWkt(text), {});
}

Checked<std::string> GeographyFromWkb(std::string_view bytes) {
  return geography::Build(geography::ReadWkb(bytes), {});
}

void AppendWkt(std::string& out, std::string_view geography) {
  geography::WriteWkt(out, geography::ToDrawing(geography::Decode(geography)));
}

std::string GeographyToWkb(std::string_view geography) {
  std::string bytes;
  geography::WriteWkb(bytes, geography::ToDrawing(geography::Decode(geography)));
  return bytes;
}

size_t GeographyLogicalBytes(std::string_view geography) {
  const bool is_point = geography::DecodePoint(geography).has_value();
  return 16 + 24 * (is_point ? 1 : geography::CountVertices(geography::Decode(geography)));
}

}  // namespace dremlin

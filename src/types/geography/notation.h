// The three notations of shapes: WKT, WKB and GeoJSON. Readers check syntax alone.
#pragma once

#include "types/geography/shapes.h"

namespace dremlin::geography {

inline constexpr int kMaxCollectionDepth = 100;

Checked<Drawing> ReadWkt(std::string_view text);
Checked<Drawing> ReadWkb(std::string_view bytes);
Checked<Drawing> ReadHexWkb(std::string_view text);
Checked<Drawing> ReadGeoJson(std::string_view text);

void WriteWkt(std::string& out, const Drawing& drawing);
void WriteWkb(std::string& out, const Drawing& drawing);
void WriteGeoJson(std::string& out, const Drawing& drawing);

}  // namespace dremlin::geography

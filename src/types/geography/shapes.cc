#include "types/geography/shapes.h"

#include <array>
#include <cmath>
#include <cstring>
#include <numbers>

#include "base/ascii.h"

namespace dremlin::geography {
namespace {

constexpr std::array<std::string_view, 7> kKindNames = {
    "Point",           "LineString",   "Polygon",           "MultiPoint",
    "MultiLineString", "MultiPolygon", "GeometryCollection"};

// The encoding is the three lists of a Geography. A list is a 32-bit count and then its items.
template <typename T>
void Write(std::string& out, const T& plain) {
  out.append(reinterpret_cast<const char*>(&plain), sizeof plain);
}

template <typename T>
void Write(std::string& out, const std::vector<T>& list) {
  Write(out, static_cast<uint32_t>(list.size()));
  for (const T& item : list) Write(out, item);
}

void Require(bool is_sound) {
  if (!is_sound) throw error::Internal("a GEOGRAPHY value is damaged");
}

template <typename T>
void Read(std::string_view& in, T& plain) {
  Require(in.size() >= sizeof plain);
  std::memcpy(&plain, in.data(), sizeof plain);
  in.remove_prefix(sizeof plain);
}

template <typename T>
void Read(std::string_view& in, std::vector<T>& list) {
  uint32_t count = 0;
  Read(in, count);
  Require(count <= in.size());
  list.resize(count);
  for (T& item : list) Read(in, item);
}

constexpr size_t kEncodedEmptyBytes = 3 * sizeof(uint32_t);
constexpr size_t kEncodedPointBytes = kEncodedEmptyBytes + sizeof(Vertex);

}  // namespace

// Both conversions round as S2's do, since the last digit shows in BigQuery's answers.
Vertex ToVertex(LngLat position) {
  constexpr double kRadians = std::numbers::pi / 180;
  // A place has one vertex, even where it has many longitudes.
  double lng = std::abs(position.lat) == 90 ? 0 : std::remainder(position.lng, 360);
  if (lng == -180) lng = 180;
  const double cos_lat = std::cos(kRadians * position.lat);
  return {std::cos(kRadians * lng) * cos_lat, std::sin(kRadians * lng) * cos_lat,
          std::sin(kRadians * position.lat)};
}

LngLat ToLngLat(const Vertex& vertex) {
  constexpr double kDegrees = 180 / std::numbers::pi;
  const auto [x, y, z] = vertex;
  // Adding zero turns -0 into 0.
  return {kDegrees * std::atan2(y + 0.0, x + 0.0),
          kDegrees * std::atan2(z + 0.0, std::sqrt(x * x + y * y))};
}

Drawing ToDrawing(const Geography& geography) {
  return ConvertLists<LngLat>(geography, [](const Geography::Line& vertices) {
    Drawing::Line positions(vertices.size());
    std::ranges::transform(vertices, positions.begin(), ToLngLat);
    return positions;
  });
}

size_t CountVertices(const Geography& geography) {
  size_t count = geography.points.size();
  for (const auto& line : geography.lines) count += line.size();
  for (const auto& polygon : geography.polygons) {
    for (const auto& ring : polygon) count += ring.size();
  }
  return count;
}

std::string Encode(const Geography& geography) {
  std::string out;
  out.reserve(kEncodedPointBytes + CountVertices(geography) * sizeof(Vertex));
  Write(out, geography.points);
  Write(out, geography.lines);
  Write(out, geography.polygons);
  return out;
}

std::string Encode(const Vertex& point) {
  std::string out;
  out.reserve(kEncodedPointBytes);
  Write(out, uint32_t{1});
  Write(out, point);
  out.resize(kEncodedPointBytes);
  return out;
}

Geography Decode(std::string_view encoded) {
  Geography geography;
  Read(encoded, geography.points);
  Read(encoded, geography.lines);
  Read(encoded, geography.polygons);
  return geography;
}

bool IsEmpty(std::string_view encoded) { return encoded.size() == kEncodedEmptyBytes; }

std::optional<Vertex> DecodePoint(std::string_view encoded) {
  if (encoded.size() != kEncodedPointBytes) return std::nullopt;
  uint32_t count = 0;
  Vertex point;
  Read(encoded, count);
  Read(encoded, point);
  return count == 1 ? std::optional(point) : std::nullopt;
}

std::string_view NameOf(Kind kind) { return kKindNames[static_cast<size_t>(kind) - 1]; }

std::optional<Kind> KindWithName(std::string_view name_in_any_case) {
  for (size_t i = 0; i < kKindNames.size(); ++i) {
    if (EqualsIgnoreCase(name_in_any_case, kKindNames[i])) return static_cast<Kind>(i + 1);
  }
  return std::nullopt;
}

std::vector<Drawing> SplitByDimension(const Drawing& drawing) {
  std::vector<Drawing> members = {
      {.points = drawing.points}, {.lines = drawing.lines}, {.polygons = drawing.polygons}};
  std::erase_if(members, [](const Drawing& member) { return member.empty(); });
  return members;
}

}  // namespace dremlin::geography

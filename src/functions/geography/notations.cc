// Geographies from and to coordinates, WKT, WKB, GeoJSON, geohashes and S2 cells.
#include "base/ascii.h"
#include "base/limits.h"
#include "functions/geography/declare.h"
#include "types/geography.h"
#include "types/geography/notation.h"

namespace dremlin::functions::spatial {
namespace {

using geography::Drawing;
using geography::LngLat;

Checked<std::string> Blame(std::string_view function, Checked<std::string> built) {
  if (built) return built;
  return error::InvalidQuery("{} failed: {}", function, built.error().message());
}

Checked<std::string> MakePoint(double lng, double lat) {
  if (auto failure = geography::CheckPosition({lng, lat})) return Blame("ST_GeogPoint", *failure);
  return Encode(geography::ToVertex({lng, lat}));
}

template <Checked<Drawing> (*kRead)(std::string_view)>
Checked<std::string> FromNotation(std::string_view text, bool oriented, bool planar,
                                  bool make_valid) {
  const char* function = kRead == geography::ReadWkt ? "ST_GeogFromText" : "ST_GeogFromWkb";
  if (oriented && (planar || make_valid)) {
    return Blame(function, error::InvalidQuery("oriented and {} cannot both be TRUE",
                                               planar ? "planar" : "make_valid"));
  }
  return Blame(function, geography::Build(kRead(text), {oriented, planar, make_valid}));
}

Checked<std::string> FromGeoJson(std::string_view text, bool make_valid) {
  return Blame("ST_GeogFromGeoJSON", geography::BuildFromGeoJson(text, make_valid));
}

template <Checked<std::string> (*kParse)(std::string_view)>
Checked<std::string> FromAny(std::string_view text) {
  return Blame("ST_GeogFrom", kParse(text));
}

std::string AsText(std::string_view encoded) {
  std::string text;
  AppendWkt(text, encoded);
  return text;
}

std::string AsGeoJson(std::string_view encoded) {
  const Geography shapes = Decode(encoded);
  std::string text;
  WriteGeoJson(text, shapes.dimension() < 1 ? ToDrawing(shapes) : LoadSphere().flatten(shapes));
  return text;
}

constexpr std::string_view kGeohashDigits = "0123456789bcdefghjkmnpqrstuvwxyz";
constexpr int kBitsPerGeohashDigit = 5;
constexpr int64_t kMaxGeohashLength = 20;

// Each bit of a geohash keeps one half of a box, of its longitudes and its latitudes in turn.
class GeohashBox {
 public:
  bool IsInUpperHalf(LngLat position) const {
    return halves_lng_ ? position.lng >= centre_.lng : position.lat >= centre_.lat;
  }
  void Keep(bool upper_half) {
    double& step = halves_lng_ ? step_.lng : step_.lat;
    (halves_lng_ ? centre_.lng : centre_.lat) += upper_half ? step : -step;
    step /= 2;
    halves_lng_ = !halves_lng_;
  }
  LngLat centre() const { return centre_; }

 private:
  LngLat centre_;
  LngLat step_ = {90, 45};
  bool halves_lng_ = true;
};

std::optional<std::string> Geohash(std::string_view encoded, int64_t length) {
  if (geography::IsEmpty(encoded)) return std::nullopt;
  const LngLat position = ToLngLat(OnlyPoint(encoded, "ST_GEOHASH"));
  std::string hash(length < 1 || length > kMaxGeohashLength ? kMaxGeohashLength : length, '0');
  GeohashBox box;
  for (char& digit : hash) {
    size_t value = 0;
    for (int bit = 0; bit < kBitsPerGeohashDigit; ++bit) {
      const bool upper_half = box.IsInUpperHalf(position);
      box.Keep(upper_half);
      value = value * 2 + (upper_half ? 1 : 0);
    }
    digit = kGeohashDigits[value];
  }
  return hash;
}

Checked<std::string> FromGeohash(std::string_view hash) {
  GeohashBox box;
  for (const char digit : hash) {
    const size_t value = kGeohashDigits.find(ToLower(digit));
    if (value == std::string_view::npos) {
      return error::InvalidQuery("ST_GeogPointFromGeoHash failed: invalid geohash '{}'", hash);
    }
    for (int bit = kBitsPerGeohashDigit; bit-- > 0;) box.Keep((value >> bit & 1) != 0);
  }
  return Encode(ToVertex(box.centre()));
}

constexpr int64_t kMaxCellLevel = 30;

int CheckedLevel(int64_t level) {
  if (level >= 0 && level <= kMaxCellLevel) return static_cast<int>(level);
  throw error::InvalidQuery("An S2 cell level must be between 0 and 30, but is {}", level);
}

int64_t CellId(std::string_view encoded, int64_t level) {
  return LoadSphere().cell_id(OnlyPoint(encoded, "S2_CELLIDFROMPOINT"), CheckedLevel(level));
}

std::vector<int64_t> Covering(const Operand& operand, int64_t min_level, int64_t max_level,
                              int64_t max_cells, double buffer) {
  if (CheckedLevel(min_level) > CheckedLevel(max_level)) {
    throw error::InvalidQuery("min_level must not be greater than max_level");
  }
  if (max_cells < 1 || std::cmp_greater(max_cells, limits::kMaxGeneratedElements)) {
    throw error::InvalidQuery("max_cells must be between 1 and {}", limits::kMaxGeneratedElements);
  }
  if (!(buffer >= 0)) throw error::InvalidQuery("buffer must not be negative");
  if (operand.empty()) return {};
  return LoadSphere().covering(operand, {CheckedLevel(min_level), CheckedLevel(max_level),
                                         static_cast<int>(max_cells), buffer});
}

Parameter Flag(std::string name) {
  return Arg(kBool).NamedOnly(std::move(name)).Default(Value::Bool(false));
}

void DeclareParsers(Library& library) {
  library.Scalar("ST_GEOGPOINT", "The point at a longitude and a latitude.")
      .Signature(kGeography, {kFloat64, kFloat64})
      .Kernel<MakePoint>();
  library.Scalar("ST_GEOGFROMTEXT", "The geography that WKT describes.")
      .Signature(kGeography, {kString, Option("oriented", Value::Bool(false)), Flag("planar"),
                              Flag("make_valid")})
      .Kernel<FromNotation<geography::ReadWkt>>();
  library.Scalar("ST_GEOGFROMWKB", "The geography that WKB describes, as bytes or in hexadecimal.")
      .Signature(kGeography, {kBytes, Flag("oriented"), Flag("planar"), Flag("make_valid")})
      .Kernel<FromNotation<geography::ReadWkb>>()
      .Signature(kGeography, {kString, Flag("oriented"), Flag("planar"), Flag("make_valid")})
      .Kernel<FromNotation<geography::ReadHexWkb>>();
  library.Scalar("ST_GEOGFROMGEOJSON", "The geography that a GeoJSON geometry describes.")
      .Signature(kGeography, {kString, Flag("make_valid")})
      .Kernel<FromGeoJson>();
  library.Scalar("ST_GEOGFROM", "The geography that WKT, WKB or GeoJSON describes.")
      .Signature(kGeography, {kString})
      .Kernel<FromAny<ParseGeography>>()
      .Signature(kGeography, {kBytes})
      .Kernel<FromAny<GeographyFromWkb>>();
  library.Scalar("ST_GEOGPOINTFROMGEOHASH", "The centre of a geohash's box.")
      .Signature(kGeography, {kString})
      .Kernel<FromGeohash>();
}

void DeclareFormatters(Library& library) {
  library.Scalar("ST_ASTEXT", "The geography as WKT.")
      .Signature(kString, {kGeography})
      .Kernel<AsText>();
  library.Scalar("ST_ASBINARY", "The geography as WKB.")
      .Signature(kBytes, {kGeography})
      .Kernel<GeographyToWkb>();
  library.Scalar("ST_ASGEOJSON", "The geography as GeoJSON, to within ten metres.")
      .Signature(kString, {kGeography})
      .Kernel<AsGeoJson>();
  library.Scalar("ST_GEOHASH", "The geohash of a point, of up to 20 characters.")
      .Signature(kString, {kGeography, Arg(kInt64).Default(Value::Int64(kMaxGeohashLength))})
      .Kernel<Geohash>();
  library.Scalar("S2_CELLIDFROMPOINT", "The S2 cell of a level that holds a point.")
      .Signature(kInt64, {kGeography, Option("level", Value::Int64(kMaxCellLevel))})
      .Kernel<CellId>();
  library.Scalar("S2_COVERINGCELLIDS", "S2 cells that together cover the geography.")
      .Signature(Type::ArrayOf(kInt64),
                 {kGeography, Option("min_level", Value::Int64(0)),
                  Option("max_level", Value::Int64(kMaxCellLevel)),
                  Option("max_cells", Value::Int64(8)), Option("buffer", Value::Float64(0))})
      .Kernel<Covering>();
}

}  // namespace

void DeclareNotations(Library& library) {
  DeclareParsers(library);
  DeclareFormatters(library);
}

}  // namespace dremlin::functions::spatial

#include <charconv>

#include "types/geography/notation.h"
#include "types/json_cursor.h"

namespace dremlin::geography {
namespace {

template <typename ReadItem>
void ReadList(JsonCursor& json, ReadItem read_item) {
  const bool is_list = json.ForEachElement([&] {
    read_item();
    return true;
  });
  if (!is_list) throw error::InvalidQuery("Expected a JSON array of coordinates or geometries");
}

// An empty array adds nothing.
void ReadPositionInto(JsonCursor& json, std::vector<LngLat>& positions) {
  LngLat position;
  size_t count = 0;
  ReadList(json, [&] {
    const std::string_view word = json.ReadWord().value_or("");
    double& number = count++ == 0 ? position.lng : position.lat;
    if (std::from_chars(word.data(), word.data() + word.size(), number).ec != std::errc()) {
      throw error::InvalidQuery("A coordinate must be a number");
    }
  });
  if (count == 0) return;
  if (count != 2) throw error::InvalidQuery("A position must have exactly two coordinates");
  positions.push_back(position);
}

void ReadLineInto(JsonCursor& json, std::vector<Drawing::Line>& lines) {
  Drawing::Line line;
  ReadList(json, [&] { ReadPositionInto(json, line); });
  if (!line.empty()) lines.push_back(std::move(line));
}

void ReadPolygonInto(JsonCursor& json, std::vector<Drawing::Polygon>& polygons) {
  Drawing::Polygon rings;
  ReadList(json, [&] { ReadLineInto(json, rings); });
  if (!rings.empty()) polygons.push_back(std::move(rings));
}

// The text of a member's value, in an object whose syntax was checked.
std::string_view Member(std::string_view object, std::string_view name) {
  JsonCursor json(object);
  std::optional<std::string_view> value;
  json.ForEachMember([&](std::string_view key) {
    const auto text = json.ReadValue();
    if (key == name) value = text;
    return !value;
  });
  if (!value) throw error::InvalidQuery("A GeoJSON geometry needs the member '{}'", name);
  return *value;
}

void ReadGeometry(std::string_view object, int depth, Drawing& drawing) {
  if (depth > kMaxCollectionDepth) throw error::InvalidQuery("Collections are nested too deeply");
  std::string buffer;
  const std::string_view type = JsonCursor(Member(object, "type")).ReadString(buffer).value_or("");
  const std::optional<Kind> kind = KindWithName(type);
  if (!kind) throw error::InvalidQuery("'{:.40}' is not a GeoJSON geometry type", type);
  JsonCursor json(Member(object, kind == Kind::kGeometryCollection ? "geometries" : "coordinates"));
  switch (*kind) {
    case Kind::kPoint:
      return ReadPositionInto(json, drawing.points);
    case Kind::kLineString:
      return ReadLineInto(json, drawing.lines);
    case Kind::kPolygon:
      return ReadPolygonInto(json, drawing.polygons);
    case Kind::kMultiPoint:
      return ReadList(json, [&] { ReadPositionInto(json, drawing.points); });
    case Kind::kMultiLineString:
      return ReadList(json, [&] { ReadLineInto(json, drawing.lines); });
    case Kind::kMultiPolygon:
      return ReadList(json, [&] { ReadPolygonInto(json, drawing.polygons); });
    case Kind::kGeometryCollection:
      return ReadList(json, [&] { ReadGeometry(*json.ReadValue(), depth + 1, drawing); });
  }
}

void Write(std::string& out, LngLat position) {
  fmt::format_to(std::back_inserter(out), "[{:.15g}, {:.15g}]", position.lng, position.lat);
}

void Write(std::string& out, const Drawing& drawing);

template <typename T>
void Write(std::string& out, const std::vector<T>& list) {
  out += '[';
  for (const T& item : list) {
    out += &item == list.data() ? " " : ", ";
    Write(out, item);
  }
  out += " ]";
}

void Write(std::string& out, const Drawing& drawing) {
  const Kind kind = KindOf(drawing);
  const bool is_collection = kind == Kind::kGeometryCollection;
  out += fmt::format(R"({{ "type": "{}", "{}": )", NameOf(kind),
                     is_collection ? "geometries" : "coordinates");
  const auto write_all = [&](const auto& list) {
    if (!list.empty()) list.size() == 1 ? Write(out, list[0]) : Write(out, list);
  };
  if (is_collection) {
    Write(out, SplitByDimension(drawing));
  } else {
    write_all(drawing.points);
    write_all(drawing.lines);
    write_all(drawing.polygons);
  }
  out += " }";
}

}  // namespace

Checked<Drawing> ReadGeoJson(std::string_view text) {
  JsonCursor json(text);
  if (!json.ReadValue() || !json.AtEnd()) return error::InvalidQuery("Invalid JSON");
  try {
    Drawing drawing;
    ReadGeometry(text, 0, drawing);
    return drawing;
  } catch (const Error& error) {
    return error;
  }
}

// BigQuery ends the text with a space.
void WriteGeoJson(std::string& out, const Drawing& drawing) {
  Write(out, drawing);
  out += ' ';
}

}  // namespace dremlin::geography

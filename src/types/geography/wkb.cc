#include <algorithm>
#include <array>
#include <bit>
#include <cmath>

#include "base/ascii.h"
#include "types/geography/notation.h"

namespace dremlin::geography {
namespace {

constexpr uint8_t kLittleEndian = 1;

class WkbReader {
 public:
  explicit WkbReader(std::string_view bytes) : rest_(bytes) {}

  Drawing Run() && {
    ReadGeometry(0, std::nullopt);
    if (!rest_.empty()) throw error::InvalidQuery("Unexpected bytes after the end of the WKB");
    return std::move(drawing_);
  }

 private:
  template <typename T>
  T Read() {
    std::array<char, sizeof(T)> bytes{};
    if (rest_.size() < bytes.size()) throw error::InvalidQuery("Unexpected end of WKB");
    rest_.remove_prefix(rest_.copy(bytes.data(), bytes.size()));
    if (!is_little_endian_) std::ranges::reverse(bytes);
    return std::bit_cast<T>(bytes);
  }

  template <typename ReadItem>
  void ReadList(ReadItem read_item) {
    for (auto count = Read<uint32_t>(); count > 0; --count) read_item();
  }

  LngLat ReadPosition() { return {Read<double>(), Read<double>()}; }

  void ReadLineInto(std::vector<Drawing::Line>& lines) {
    Drawing::Line line;
    ReadList([&] { line.push_back(ReadPosition()); });
    if (!line.empty()) lines.push_back(std::move(line));
  }

  Kind ReadHeader() {
    const auto order = Read<uint8_t>();
    if (order > kLittleEndian) throw error::InvalidQuery("Invalid WKB byte order: {}", order);
    is_little_endian_ = order == kLittleEndian;
    const auto code = Read<uint32_t>();
    if (code == 0 || code > static_cast<uint32_t>(Kind::kGeometryCollection)) {
      throw error::InvalidQuery("Unsupported WKB geometry type: {}", code);
    }
    return static_cast<Kind>(code);
  }

  void ReadGeometry(int depth, std::optional<Kind> expected) {
    if (depth > kMaxCollectionDepth) throw error::InvalidQuery("Collections are nested too deeply");
    const Kind kind = ReadHeader();
    if (expected && kind != expected) {
      throw error::InvalidQuery("Expected {} but found {}", NameOf(*expected), NameOf(kind));
    }
    const auto read_members = [&](std::optional<Kind> member) {
      ReadList([&] { ReadGeometry(depth + 1, member); });
    };
    switch (kind) {
      case Kind::kPoint: {
        const LngLat position = ReadPosition();
        const bool is_empty = std::isnan(position.lng) && std::isnan(position.lat);
        if (!is_empty) drawing_.points.push_back(position);
        return;
      }
      case Kind::kLineString:
        return ReadLineInto(drawing_.lines);
      case Kind::kPolygon: {
        Drawing::Polygon rings;
        ReadList([&] { ReadLineInto(rings); });
        if (!rings.empty()) drawing_.polygons.push_back(std::move(rings));
        return;
      }
      case Kind::kMultiPoint:
        return read_members(Kind::kPoint);
      case Kind::kMultiLineString:
        return read_members(Kind::kLineString);
      case Kind::kMultiPolygon:
        return read_members(Kind::kPolygon);
      case Kind::kGeometryCollection:
        return read_members(std::nullopt);
    }
  }

  std::string_view rest_;
  bool is_little_endian_ = true;
  Drawing drawing_;
};

template <typename T>
void Write(std::string& out, const T& plain) {
  out.append(reinterpret_cast<const char*>(&plain), sizeof plain);
}

void Write(std::string& out, const Drawing& drawing) { WriteWkb(out, drawing); }

template <typename T>
void Write(std::string& out, const std::vector<T>& list) {
  Write(out, static_cast<uint32_t>(list.size()));
  for (const T& item : list) Write(out, item);
}

void WriteHeader(std::string& out, Kind kind) {
  Write(out, kLittleEndian);
  Write(out, static_cast<uint32_t>(kind));
}

}  // namespace

Checked<Drawing> ReadWkb(std::string_view bytes) {
  try {
    return WkbReader(bytes).Run();
  } catch (const Error& error) {
    return error;
  }
}

Checked<Drawing> ReadHexWkb(std::string_view text) {
  std::string bytes;
  for (size_t i = 0; i < text.size(); i += 2) {
    const int high = HexDigitValue(text[i]);
    const int low = i + 1 < text.size() ? HexDigitValue(text[i + 1]) : -1;
    if (high < 0 || low < 0) return error::InvalidQuery("Invalid hexadecimal WKB");
    bytes += static_cast<char>(high * 16 + low);
  }
  return ReadWkb(bytes);
}

void WriteWkb(std::string& out, const Drawing& drawing) {
  if (drawing.is_full()) throw error::InvalidQuery("WKB cannot represent the full globe");
  const Kind kind = KindOf(drawing);
  if (kind == Kind::kGeometryCollection) {
    WriteHeader(out, kind);
    return Write(out, SplitByDimension(drawing));
  }
  if (drawing.size() > 1) {
    WriteHeader(out, kind);
    Write(out, static_cast<uint32_t>(drawing.size()));
  }
  const auto write_each = [&](Kind member, const auto& list) {
    for (const auto& item : list) {
      WriteHeader(out, member);
      Write(out, item);
    }
  };
  write_each(Kind::kPoint, drawing.points);
  write_each(Kind::kLineString, drawing.lines);
  write_each(Kind::kPolygon, drawing.polygons);
}

}  // namespace dremlin::geography

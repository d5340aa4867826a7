#include <charconv>

#include "base/ascii.h"
#include "types/geography/notation.h"

namespace dremlin::geography {
namespace {

class WktReader {
 public:
  explicit WktReader(std::string_view text) : text_(text) {}

  Drawing Run() && {
    ReadGeometry(0);
    if (!Peek().empty()) Fail("end of input");
    return std::move(drawing_);
  }

 private:
  // A bracket, a comma, or a run of other characters; empty at the end.
  std::string_view Peek() {
    const auto is_mark = [](char c) { return c == '(' || c == ')' || c == ','; };
    while (at_ < text_.size() && IsSpace(text_[at_])) ++at_;
    size_t end = at_;
    while (end < text_.size() && !IsSpace(text_[end]) && !is_mark(text_[end])) ++end;
    return text_.substr(at_, std::max<size_t>(end - at_, 1));
  }

  bool Take(std::string_view token) {
    if (!EqualsIgnoreCase(Peek(), token)) return false;
    at_ += token.size();
    return true;
  }

  [[noreturn]] void Fail(std::string_view expected) {
    const std::string_view token = Peek();
    if (token.empty()) throw error::InvalidQuery("Expected {} but found end of input", expected);
    throw error::InvalidQuery("Expected {} but found '{:.40}' at position {}", expected, token,
                              at_);
  }

  void Expect(std::string_view token) {
    if (!Take(token)) Fail(fmt::format("'{}'", token));
  }

  template <typename ReadItem>
  void ReadList(ReadItem read_item) {
    if (Take("EMPTY")) return;
    Expect("(");
    do read_item();
    while (Take(","));
    Expect(")");
  }

  double ReadNumber() {
    const std::string_view token = Peek();
    const char* end = token.data() + token.size();
    double number = 0;
    const auto read = std::from_chars(token.data() + (token.starts_with('+') ? 1 : 0), end, number);
    if (read.ec != std::errc() || read.ptr != end) Fail("a number");
    at_ += token.size();
    return number;
  }

  LngLat ReadPosition() { return {ReadNumber(), ReadNumber()}; }

  void ReadPoint() {
    if (Take("EMPTY")) return;
    Expect("(");
    drawing_.points.push_back(ReadPosition());
    Expect(")");
  }

  void ReadMultiPointMember() {
    if (Peek() == "(" || EqualsIgnoreCase(Peek(), "EMPTY")) return ReadPoint();
    drawing_.points.push_back(ReadPosition());
  }

  void ReadLineInto(std::vector<Drawing::Line>& lines) {
    Drawing::Line line;
    ReadList([&] { line.push_back(ReadPosition()); });
    if (!line.empty()) lines.push_back(std::move(line));
  }

  void ReadPolygon() {
    Drawing::Polygon rings;
    ReadList([&] { ReadLineInto(rings); });
    if (!rings.empty()) drawing_.polygons.push_back(std::move(rings));
  }

  void ReadGeometry(int depth) {
    if (depth > kMaxCollectionDepth) throw error::InvalidQuery("Collections are nested too deeply");
    if (Take("FULLGLOBE")) return drawing_.polygons.push_back(Drawing::Polygon(1));
    const std::optional<Kind> kind = KindWithName(Peek());
    if (!kind) Fail("a geometry type");
    Take(NameOf(*kind));
    switch (*kind) {
      case Kind::kPoint:
        return ReadPoint();
      case Kind::kLineString:
        return ReadLineInto(drawing_.lines);
      case Kind::kPolygon:
        return ReadPolygon();
      case Kind::kMultiPoint:
        return ReadList([this] { ReadMultiPointMember(); });
      case Kind::kMultiLineString:
        return ReadList([this] { ReadLineInto(drawing_.lines); });
      case Kind::kMultiPolygon:
        return ReadList([this] { ReadPolygon(); });
      case Kind::kGeometryCollection:
        return ReadList([&] { ReadGeometry(depth + 1); });
    }
  }

  std::string_view text_;
  size_t at_ = 0;
  Drawing drawing_;
};

void Write(std::string& out, LngLat position) {
  fmt::format_to(std::back_inserter(out), "{:.15g} {:.15g}", position.lng, position.lat);
}

void Write(std::string& out, const Drawing& drawing) { WriteWkt(out, drawing); }

template <typename T>
void Write(std::string& out, const std::vector<T>& list) {
  out += '(';
  for (const T& item : list) {
    if (&item != list.data()) out += ", ";
    Write(out, item);
  }
  out += ')';
}

}  // namespace

Checked<Drawing> ReadWkt(std::string_view text) {
  try {
    return WktReader(text).Run();
  } catch (const Error& error) {
    return error;
  }
}

void WriteWkt(std::string& out, const Drawing& drawing) {
  if (drawing.empty() || drawing.is_full()) {
    out += drawing.empty() ? "GEOMETRYCOLLECTION EMPTY" : "FULLGLOBE";
    return;
  }
  const Kind kind = KindOf(drawing);
  out += ToUpper(NameOf(kind));
  switch (kind) {
    case Kind::kPoint:
    case Kind::kMultiPoint:
      return Write(out, drawing.points);
    case Kind::kLineString:
      return Write(out, drawing.lines[0]);
    case Kind::kMultiLineString:
      return Write(out, drawing.lines);
    case Kind::kPolygon:
      return Write(out, drawing.polygons[0]);
    case Kind::kMultiPolygon:
      return Write(out, drawing.polygons);
    case Kind::kGeometryCollection:
      return Write(out, SplitByDimension(drawing));
  }
}

}  // namespace dremlin::geography

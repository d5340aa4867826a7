#include "types/value_text.h"

#include <cmath>

#include "base/ascii.h"
#include "base/encoding.h"
#include "types/geography.h"
#include "types/number_text.h"
#include "types/time_text.h"

namespace dremlin {
namespace {

using std::string_view;

bool IsPrintableAscii(char c) { return c >= ' ' && c <= '~'; }

void AppendHexEscape(std::string& out, char byte) { out.append("\\x").append(ToHex({&byte, 1})); }

char QuoteFor(string_view text) {
  return text.find('"') != string_view::npos && text.find('\'') == string_view::npos ? '\'' : '"';
}

void AppendEscapedBytes(std::string& out, string_view bytes, string_view quotes) {
  for (const char byte : bytes) {
    if (byte == '\\' || quotes.find(byte) != string_view::npos) out += '\\';
    IsPrintableAscii(byte) ? out.push_back(byte) : AppendHexEscape(out, byte);
  }
}

void AppendBytesLiteral(std::string& out, string_view bytes) {
  const char quote = QuoteFor(bytes);
  out.append({'b', quote});
  AppendEscapedBytes(out, bytes, {&quote, 1});
  out += quote;
}

void AppendStringLiteral(std::string& out, string_view text) {
  const char quote = QuoteFor(text);
  out += quote;
  bool after_hex_escape = false;
  for (const char c : text) {
    // A digit that could be misread as part of the escape before it is escaped too.
    const bool misleads = std::exchange(after_hex_escape, false) && HexDigitValue(c) >= 0;
    if (c == '\n' || c == '\r' || c == '\t') {
      out += c == '\n' ? "\\n" : c == '\r' ? "\\r" : "\\t";
    } else if (c == '\\' || c == quote) {
      out.append({'\\', c});
    } else if (misleads || (!IsPrintableAscii(c) && (c & 0x80) == 0)) {
      AppendHexEscape(out, c);
      after_hex_escape = true;
    } else {
      out += c;
    }
  }
  out += quote;
}

template <typename Append>
void AppendParts(std::string& out, Cell cell, Append append) {
  const bool is_array = cell.type().is(kArray);
  out += is_array ? '[' : '(';
  for (size_t i = 0; i < cell.size(); ++i) {
    if (i > 0) out += ", ";
    append(out, cell[i]);
  }
  out += is_array ? ']' : ')';
}

template <typename T>
void AppendScalar(std::string& out, const T& value, const TimeZone& /*zone*/) {
  AppendText(out, value);
}

void AppendScalar(std::string& out, Timestamp value, const TimeZone& zone) {
  AppendText(out, value, zone);
}

void AppendScalar(std::string& out, string_view text, const TimeZone& /*zone*/) { out += text; }

void AppendScalar(std::string& out, bool value, const TimeZone& /*zone*/) {
  out += value ? "true" : "false";
}

void AppendScalar(std::string& out, double value, const TimeZone& /*zone*/) {
  const size_t start = out.size();
  AppendText(out, value);
  if (std::isfinite(value) && out.find_first_of(".e", start) == std::string::npos) out += ".0";
}

template <typename T>
void AppendScalar(std::string& out, const Range<T>& range, const TimeZone& zone) {
  const auto append_bound = [&](const std::optional<T>& bound) {
    bound ? AppendScalar(out, *bound, zone) : void(out += "UNBOUNDED");
  };
  out += '[';
  append_bound(range.start);
  out += ", ";
  append_bound(range.end);
  out += ')';
}

// The printable text as a string literal, between two pieces of SQL.
void AppendQuoted(std::string& out, string_view before, Cell cell, string_view after = {}) {
  std::string text;
  AppendPrintable(text, cell);
  out += before;
  AppendStringLiteral(out, text);
  out += after;
}

}  // namespace

void AppendPrintable(std::string& out, Cell cell, const TimeZone& zone) {
  const Type& type = cell.type();
  if (cell.is_null()) {
    out += "NULL";
  } else if (type.is(kArray) || type.is(kStruct)) {
    AppendParts(out, cell,
                [&](std::string& text, Cell part) { AppendPrintable(text, part, zone); });
  } else if (type.is(kBytes)) {
    AppendEscapedBytes(out, cell.As<string_view>(), "'\"`");
  } else if (type.is(kGeography)) {
    AppendWkt(out, cell.As<string_view>());
  } else {
    VisitScalarType(type, [&]<typename T>(T) { AppendScalar(out, cell.As<T>(), zone); });
  }
}

void AppendLiteral(std::string& out, Cell cell) {
  if (cell.is_null()) return AppendPrintable(out, cell);
  switch (cell.type().kind()) {
    case kBool:
    case kInt64:
      return AppendPrintable(out, cell);
    case kFloat64:
      if (std::isfinite(cell.As<double>())) return AppendPrintable(out, cell);
      return AppendQuoted(out, "CAST(", cell, " AS FLOAT64)");
    case kString:
      return AppendStringLiteral(out, cell.As<string_view>());
    case kBytes:
      return AppendBytesLiteral(out, cell.As<string_view>());
    case kInterval:
      return AppendQuoted(out, "INTERVAL ", cell, " YEAR TO SECOND");
    case kGeography:
      return AppendQuoted(out, "ST_GeogFromText(", cell, ")");
    case kStruct:
      if (cell.size() < 2) out += "STRUCT";
      [[fallthrough]];
    case kArray:
      return AppendParts(out, cell, AppendLiteral);
    default:
      return AppendQuoted(out, cell.type().ToString() + ' ', cell);
  }
}

std::string ToLiteral(Cell cell) {
  std::string literal;
  AppendLiteral(literal, cell);
  return literal;
}

std::string StringLiteral(string_view text) {
  std::string literal;
  AppendStringLiteral(literal, text);
  return literal;
}

std::string BytesLiteral(string_view bytes) {
  std::string literal;
  AppendBytesLiteral(literal, bytes);
  return literal;
}

}  // namespace dremlin

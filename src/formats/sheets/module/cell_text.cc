#include "formats/sheets/module/cell_text.h"

#include <charconv>

#include "base/ascii.h"
#include "base/encoding.h"
#include "types/calendar.h"
#include "types/number_text.h"
#include "types/time_text.h"

namespace dremlin::formats {
namespace {

constexpr size_t kEscapeBytes = 7;
constexpr double kMillisPerDay = kMicrosPerDay / 1000.0;

// The UTF-16 unit of the "_xHHHH_" that the text starts with, or 0.
char32_t EscapedUnit(std::string_view text) {
  if (text.size() < kEscapeBytes || !text.starts_with("_x") || text[6] != '_') return 0;
  uint16_t unit = 0;
  return std::from_chars(&text[2], &text[6], unit, 16).ptr == &text[6] ? unit : 0;
}

std::string Unescaped(std::string_view text) {
  const auto is_high = [](char32_t unit) { return (unit & 0xFC00) == 0xD800; };
  const auto is_low = [](char32_t unit) { return (unit & 0xFC00) == 0xDC00; };
  std::string plain;
  while (!text.empty()) {
    const char32_t unit = EscapedUnit(text);
    const char32_t next = is_high(unit) ? EscapedUnit(text.substr(kEscapeBytes)) : 0;
    if (is_low(next)) {
      AppendUtf8(plain, 0x10000 + ((unit & 0x3FF) << 10) + (next & 0x3FF));
      text.remove_prefix(2 * kEscapeBytes);
    } else if (unit != 0 && !is_high(unit) && !is_low(unit)) {
      AppendUtf8(plain, unit);
      text.remove_prefix(kEscapeBytes);
    } else {
      plain += text.front();
      text.remove_prefix(1);
    }
  }
  return plain;
}

// A string is plain, or runs in several fonts.
std::string StringOf(pugi::xml_node string) {
  std::string text = Unescaped(string.child_value("t"));
  for (const pugi::xml_node run : string.children("r")) text += Unescaped(run.child_value("t"));
  return text;
}

// Excel stores 1.1 with 17 digits, as 1.1000000000000001.
std::string ShortestText(std::string_view stored, double number) {
  constexpr size_t kExactDigits = 15;
  const bool is_padded = stored.size() > kExactDigits && stored.find('.') != std::string_view::npos;
  return is_padded ? fmt::format("{}", number) : std::string(stored);
}

// As a time of day, whose hours go on past 23.
std::string DurationText(double days) {
  constexpr int64_t kMillisPerHour = 3'600'000;
  const int64_t millis = std::llround(std::abs(days) * kMillisPerDay);
  std::string rest;
  AppendText(rest, Time{millis % kMillisPerHour * 1000});
  return fmt::format("{}{:02}{}", days < 0 ? "-" : "", millis / kMillisPerHour, rest.substr(2));
}

bool CountsElapsedTime(std::string_view format) {
  const std::string lower = ToLower(format);
  return std::ranges::any_of(
      std::array{"[h]", "[hh]", "[m]", "[mm]", "[s]", "[ss]"},
      [&](const char* unit) { return lower.find(unit) != std::string::npos; });
}

// The letters of a number format that are not quoted, escaped or in brackets.
std::string Placeholders(std::string_view format) {
  std::string letters;
  for (size_t i = 0; i < format.size(); ++i) {
    if (format[i] == '"' || format[i] == '[') {
      i = std::min(format.find(format[i] == '"' ? '"' : ']', i + 1), format.size());
    } else if (format[i] == '\\' || format[i] == '_' || format[i] == '*') {
      ++i;
    } else {
      letters += ToLower(format[i]);
    }
  }
  return letters;
}

}  // namespace

CellText::CellText(const Archive& archive, bool counts_from_1904)
    : counts_from_1904_(counts_from_1904) {
  const pugi::xml_document strings = archive.Read("xl/sharedStrings.xml");
  for (const pugi::xml_node string : strings.document_element().children("si")) {
    shared_strings_.push_back(StringOf(string));
  }
  const pugi::xml_document styles = archive.Read("xl/styles.xml");
  std::map<int, std::string_view> formats;
  for (const pugi::xml_node format : styles.document_element().child("numFmts").children()) {
    formats[format.attribute("numFmtId").as_int()] = format.attribute("formatCode").value();
  }
  for (const pugi::xml_node style : styles.document_element().child("cellXfs").children("xf")) {
    const int number = style.attribute("numFmtId").as_int();
    styles_.push_back(StyleOf(number, formats[number]));
  }
}

CellText::Style CellText::StyleOf(int number, std::string_view format) {
  if (format.empty()) {
    const auto in = [&](int first, int last) { return number >= first && number <= last; };
    return {.has_date = in(14, 17) || number == 22 || in(27, 31) || in(50, 58),
            .has_time = in(18, 22) || in(32, 33) || in(45, 47),
            .is_duration = number == 46};
  }
  const std::string letters = Placeholders(format);
  return {.has_date = letters.find_first_of("dy") != std::string::npos,
          .has_time = letters.find_first_of("hs") != std::string::npos,
          .is_duration = CountsElapsedTime(format)};
}

std::string CellText::Of(pugi::xml_node cell) const {
  const std::string_view type = cell.attribute("t").value();
  const std::string_view value = cell.child_value("v");
  if (type == "inlineStr") return StringOf(cell.child("is"));
  if (value.empty()) return "";
  if (type == "b") return value == "0" ? "false" : "true";
  if (type == "s") {
    const size_t index = cell.child("v").text().as_uint();
    if (index >= shared_strings_.size()) throw error::Invalid("The workbook lacks a string");
    return shared_strings_[index];
  }
  if (!type.empty() && type != "n") return Unescaped(value);
  const size_t style = cell.attribute("s").as_uint();
  return NumberText(value, style < styles_.size() ? styles_[style] : Style());
}

std::string CellText::NumberText(std::string_view number, Style style) const {
  const Checked<double> days = ParseFloat64(number);
  if (!days) return std::string(number);
  // Where a time would round to the year 10000.
  const double end = (counts_from_1904_ ? 2'957'004 : 2'958'466) - (0.6 / kMillisPerDay);
  if (style.is_duration && std::abs(*days) < end) return DurationText(*days);
  if (!(*days >= 0 && *days < (style.has_date ? end : 1)) || (!style.has_date && !style.has_time)) {
    return ShortestText(number, *days);
  }
  // Excel counts a 29 February 1900, which never was.
  const Date epoch = FromCivil(counts_from_1904_ ? CivilDate{1904, 1, 1}
                                                 : CivilDate{1899, 12, *days < 60 ? 31 : 30});
  const Datetime when{DatetimeOf(epoch).micros + std::llround(*days * kMillisPerDay) * 1000};
  std::string text;
  if (!style.has_date) {
    AppendText(text, TimeOf(when));
  } else if (!style.has_time && TimeOf(when) == Time()) {
    AppendText(text, DateOf(when));
  } else {
    AppendText(text, when);
  }
  return text;
}

}  // namespace dremlin::formats

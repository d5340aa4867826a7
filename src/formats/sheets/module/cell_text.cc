#include "formats/sheets/module/cell_text.h"

#include "base/ascii.h"
#include "types/calendar.h"
#include "types/number_text.h"
#include "types/time_text.h"

namespace dremlin::formats {
namespace {

// A string is plain, or runs in several fonts. A carriage return in it is escaped.
std::string StringOf(pugi::xml_node string) {
  constexpr std::string_view kCarriageReturn = "_x000D_";
  std::string text = string.child_value("t");
  for (const pugi::xml_node run : string.children("r")) text += run.child_value("t");
  for (size_t at = 0; (at = text.find(kCarriageReturn, at)) != std::string::npos;) {
    text.replace(at, kCarriageReturn.size(), "\r");
  }
  return text;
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
            .has_time = in(18, 22) || in(32, 33) || in(45, 47)};
  }
  const std::string letters = Placeholders(format);
  return {.has_date = letters.find_first_of("dy") != std::string::npos,
          .has_time = letters.find_first_of("hs") != std::string::npos};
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
  if (!type.empty() && type != "n") return std::string(value);
  const size_t style = cell.attribute("s").as_uint();
  return NumberText(value, style < styles_.size() ? styles_[style] : Style());
}

std::string CellText::NumberText(std::string_view number, Style style) const {
  constexpr double kLastDay = 2'957'000;
  constexpr double kMillisPerDay = kMicrosPerDay / 1000.0;
  const Checked<double> days = ParseFloat64(number);
  if (!days || !(*days >= 0 && *days < (style.has_date ? kLastDay : 1)) ||
      (!style.has_date && !style.has_time)) {
    return std::string(number);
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

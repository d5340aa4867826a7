#include "formats/sheets/area.h"

#include "base/error.h"
#include "formats/csv/records.h"
#include "formats/text/exported_text.h"
#include "types/text_scanner.h"

namespace dremlin::formats {

std::optional<Address> ParseAddress(std::string_view text, Address open) {
  TextScanner in(text);
  int column = 0;
  in.Take('$');
  for (; IsLetter(in.peek()) && column <= kLastColumn; in.Skip(1)) {
    column = column * 26 + (ToUpper(in.peek()) - 'A' + 1);
  }
  in.Take('$');
  in.TakeDigits(1, 7, open.row);
  if (column > 0) open.column = column;
  if (text.empty() || !in.at_end() || column > kLastColumn || open.row < 1 || open.row > kLastRow) {
    return std::nullopt;
  }
  return open;
}

SheetRange ParseSheetRange(std::string_view range) {
  constexpr size_t kNone = std::string_view::npos;
  const size_t mark = range.ends_with('\'') ? kNone : range.rfind('!');
  const bool has_area = mark != kNone || range.find(':') != kNone;
  SheetRange parsed{.sheet = has_area && mark == kNone ? "" : range.substr(0, mark)};
  if (parsed.sheet.size() > 2 && parsed.sheet.front() == '\'' && parsed.sheet.back() == '\'') {
    parsed.sheet = parsed.sheet.substr(1, parsed.sheet.size() - 2);
  }
  if (!has_area) return parsed;
  const std::string_view cells = range.substr(mark + 1);
  const size_t colon = cells.find(':');
  const auto first = ParseAddress(cells.substr(0, colon), parsed.area.first);
  const auto last = ParseAddress(cells.substr(colon + 1), parsed.area.last);
  if (!first || !last) throw error::Invalid("Unable to parse range: {}", range);
  parsed.area = {*first, *last};
  return parsed;
}

std::string CropCsv(std::string_view csv, const Area& area) {
  std::string cropped;
  CsvRecords records(csv, {.quoted_newlines = true});
  for (int row = 1; row <= area.last.row && records.Next(); ++row) {
    if (row < area.first.row) continue;
    if (!records.fault().empty()) throw error::Invalid("Row {}: {}", row, records.fault());
    const std::span<const CsvField> fields = records.fields();
    for (int column = area.first.column; column <= std::min<int>(area.last.column, fields.size());
         ++column) {
      if (column > area.first.column) cropped += ',';
      if (!fields[column - 1].text.empty()) AppendCsvField(cropped, fields[column - 1].text, ',');
    }
    cropped += '\n';
  }
  return cropped;
}

}  // namespace dremlin::formats

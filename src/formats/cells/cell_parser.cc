#include "formats/cells/cell_parser.h"

#include "base/ascii.h"
#include "base/encoding.h"
#include "formats/cells/typed_number.h"
#include "formats/format_reader.h"
#include "formats/text/unicode.h"
#include "types/decimal.h"
#include "types/geography.h"
#include "types/json_text.h"
#include "types/number_text.h"
#include "types/time_text.h"

namespace dremlin::formats {
namespace {

// `value` is a Checked or an optional.
template <typename MaybeValue>
bool Store(const MaybeValue& value, ColumnWriter& column, size_t row) {
  if (value) column.Set(row, *value);
  return static_cast<bool>(value);
}

// The common case, with no sign, space or error to deal with.
template <typename T>
bool StoreIfSimple(std::string_view text, ColumnWriter& column, size_t row) {
  T number{};
  const auto [end, failure] = std::from_chars(text.data(), text.data() + text.size(), number);
  if (failure != std::errc() || end != text.data() + text.size()) return false;
  column.Set(row, number);
  return true;
}

// Up to 15 digits with a point among them. Both they and the power of ten are exact as doubles, so
// one division rounds as a full parse does.
bool StoreIfShortDecimal(std::string_view text, ColumnWriter& column, size_t row) {
  constexpr size_t kMaxDigits = 15;
  const bool is_negative = text.starts_with('-');
  text.remove_prefix(is_negative ? 1 : 0);
  if (text.empty() || text.size() > kMaxDigits || !IsDigit(text[0])) return false;
  int64_t digits = 0;
  size_t places = 0;
  for (size_t i = 0; i < text.size(); ++i) {
    if (IsDigit(text[i])) {
      digits = digits * 10 + (text[i] - '0');
    } else if (text[i] == '.' && places == 0) {
      places = text.size() - i - 1;
    } else {
      return false;
    }
  }
  const auto scale = static_cast<int64_t>(decimal::kPowersOfTen[places]);
  const double size = static_cast<double>(digits) / static_cast<double>(scale);
  column.Set(row, is_negative ? -size : size);
  return true;
}

// Takes 12.0 and 1.2e1.
bool StoreWholeNumber(std::string_view text, ColumnWriter& column, size_t row) {
  const Checked<Numeric> number = ParseNumeric(text);
  // NUMERIC has rounded away a tiny fraction, and FLOAT64 the last digits of a long number.
  const Checked<double> nearest = ParseFloat64(text);
  return number && decimal::Round(*number, 0) == *number && nearest &&
         std::trunc(*nearest) == *nearest && Store(decimal::ToInt64(*number), column, row);
}

template <decimal::Decimal T>
bool StoreDecimal(const Checked<T>& number, const Field& field, ColumnWriter& column, size_t row) {
  if (!number || !field.precision) return Store(number, column, row);
  const auto rounding = field.rounding_mode == RoundingMode::kHalfEven
                            ? decimal::Rounding::kHalfEven
                            : decimal::Rounding::kHalfAwayFromZero;
  return Store(decimal::Fit(*number, *field.precision, field.scale.value_or(0), rounding), column,
               row);
}

bool StoreIfShort(std::string_view text, const Field& field, ColumnWriter& column, size_t row) {
  if (field.max_length) {
    const auto starts_character = [](char c) { return (c & 0xC0) != 0x80; };
    const auto length =
        field.kind == kBytes ? std::ssize(text) : std::ranges::count_if(text, starts_character);
    if (length > *field.max_length) return false;
  }
  column.Set(row, text);
  return true;
}

// A spreadsheet's count of days, or a date such as 20240131, must not pass for seconds.
bool MayBeDayNumber(std::string_view text) { return text.substr(0, text.find('.')).size() <= 8; }

std::string DeclaredType(const Field& field) {
  const std::string_view name = KindName(field.kind);
  if (field.max_length) return fmt::format("{}({})", name, *field.max_length);
  if (!field.precision) return std::string(name);
  return fmt::format("{}({}, {})", name, *field.precision, field.scale.value_or(0));
}

template <typename T>
std::string CauseOf(const Checked<T>& result) {
  return result ? "" : result.error().message();
}

}  // namespace

std::string ToString(const Spellings& spellings) {
  std::string text;
  for (const auto& [path, spelling] : spellings) {
    text += fmt::format("{} {} {},", path, static_cast<int>(spelling.date_order),
                        int{spelling.decimal_mark});
  }
  return text;
}

std::optional<bool> ReadBoolWord(std::string_view text) {
  if (text.empty()) return std::nullopt;
  const char first = ToLower(text[0]);
  const std::string_view word = first == 't'   ? "true"
                                : first == 'f' ? "false"
                                : first == 'y' ? "yes"
                                               : "no";
  if (text.size() == 1 ? first != word[0] : !EqualsIgnoreCase(text, word)) return std::nullopt;
  return first == 't' || first == 'y';
}

CellParser::CellParser(Field field, const ReadOptions& options, Spelling spelling)
    : field_(std::move(field)),
      is_free_text_(field_.kind == kString && !field_.max_length),
      lenient_(options.lenient),
      format_(options.format),
      spelling_(spelling),
      times_(options) {
  // The option is about a workbook's texts; its numbers always have a point.
  const bool has_number_cells = format_ == Format::kSheets && spelling.decimal_mark == '.';
  if (options.decimal_mark != 0 && !has_number_cells) spelling_.decimal_mark = options.decimal_mark;
}

bool CellParser::ParseTyped(std::string_view text, ColumnWriter& column, size_t row) const {
  if (field_.kind == kString) return StoreIfShort(text, field_, column, row);
  if (!text.empty() && (text.front() <= ' ' || text.back() <= ' ')) text = TrimBlanks(text);
  switch (field_.kind) {
    case kInt64:
    case kFloat64:
    case kNumeric:
    case kBigNumeric:
      if (DisprovesGuess(text)) return false;
      if (MayBePlain(text) && ParsePlainNumber(text, column, row)) return true;
      return lenient_ && ParseTypedNumber(text, column, row);
    case kBool:
      if (spelling_.is_guess && text.size() == 1) return false;
      return Store(text == "1" || text == "0" ? text == "1" : ReadBoolWord(text), column, row);
    case kBytes: {
      const auto bytes = FromBase64(text);
      return bytes && StoreIfShort(*bytes, field_, column, row);
    }
    case kJson:
      return Store(CanonicalJson(text, WideNumberMode::kRound), column, row);
    case kGeography:
      return Store(ParseGeography(text), column, row);
    case kInterval:
      return Store(ParseInterval(text), column, row);
    case kRange:
      return ParseRange(text, column, row);
    default:
      return ParseTime(text, column, row);
  }
}

bool CellParser::ParseTime(std::string_view text, ColumnWriter& column, size_t row) const {
  switch (field_.kind) {
    case kDate:
      return Store(times_.ReadDate(text, spelling_.date_order), column, row);
    case kTime:
      return Store(times_.ReadTime(text), column, row);
    case kDatetime:
      return Store(times_.ReadDatetime(text, spelling_.date_order), column, row);
    default:
      if (Store(times_.ReadTimestamp(text, spelling_.date_order), column, row)) return true;
      if (times_.HasFormat(kTimestamp) || (lenient_ && MayBeDayNumber(text))) return false;
      return Store(ReadEpochSeconds(text), column, row);
  }
}

bool CellParser::ParseRange(std::string_view text, ColumnWriter& column, size_t row) const {
  switch (field_.range_element) {
    case kDate:
      return Store(dremlin::ParseRange<Date>(text, times_.zone()), column, row);
    case kDatetime:
      return Store(dremlin::ParseRange<Datetime>(text, times_.zone()), column, row);
    default:
      return Store(dremlin::ParseRange<Timestamp>(text, times_.zone()), column, row);
  }
}

bool CellParser::DisprovesGuess(std::string_view number) const {
  return spelling_.is_guess &&
         (IsCode(number) || (field_.kind == kFloat64 && IsTooLongForFloat(number)));
}

bool CellParser::MayBePlain(std::string_view text) const {
  return spelling_.decimal_mark == 0 || spelling_.decimal_mark == '.' ||
         text.find('.') == std::string_view::npos;
}

bool CellParser::ParsePlainNumber(std::string_view text, ColumnWriter& column, size_t row) const {
  switch (field_.kind) {
    case kInt64:
      return StoreIfSimple<int64_t>(text, column, row) || Store(ParseInt64(text), column, row);
    case kFloat64:
      return StoreIfShortDecimal(text, column, row) || StoreIfSimple<double>(text, column, row) ||
             Store(ParseFloat64(text), column, row);
    case kNumeric:
      return StoreDecimal(ParseNumeric(text), field_, column, row);
    default:
      return StoreDecimal(ParseBigNumeric(text), field_, column, row);
  }
}

bool CellParser::ParseTypedNumber(std::string_view text, ColumnWriter& column, size_t row) const {
  const auto with_point = spelling_.decimal_mark == ',' ? std::nullopt : PlainNumber(text, '.');
  const auto with_comma = spelling_.decimal_mark == '.' ? std::nullopt : PlainNumber(text, ',');
  if (with_point && with_comma && with_point != with_comma) return false;
  const auto& plain = with_point ? with_point : with_comma;
  return plain && ParseNumber(*plain, column, row);
}

bool CellParser::ParseNumber(std::string_view text, ColumnWriter& column, size_t row) const {
  if (!is_free_text_ && DisprovesGuess(text)) return false;
  if (field_.kind == kTimestamp) return Store(ReadEpochSeconds(text), column, row);
  if (field_.kind == kInt64) {
    return StoreIfSimple<int64_t>(text, column, row) || StoreWholeNumber(text, column, row);
  }
  if (Type(field_.kind).is_number()) return ParsePlainNumber(text, column, row);
  return field_.kind != kBytes && Parse(text, column, row);
}

bool CellParser::ParseBytes(std::string_view bytes, ColumnWriter& column, size_t row) const {
  if (field_.kind == kBytes) return StoreIfShort(bytes, field_, column, row);
  if (field_.kind == kGeography) return Store(GeographyFromWkb(bytes), column, row);
  return IsValidUtf8(bytes) && Parse(bytes, column, row);
}

std::string CellParser::Refusal(std::string_view text) const {
  std::string advice = Advice(TrimBlanks(text));
  if (!advice.empty()) advice = fmt::format(" {}{}", advice, advice.ends_with('.') ? "" : ".");
  return fmt::format("Could not parse {} as {} for field {}.{}", Shown(text), DeclaredType(field_),
                     field_.name, advice);
}

std::string CellParser::Advice(std::string_view text) const {
  if (field_.kind == kString) return "It is too long.";
  if (field_.kind == kBytes) return FromBase64(text) ? "It is too long." : "BYTES must be base64.";
  if (text.empty() || IsWordForNoValue(text)) {
    if (format_ != Format::kCsv) return "";
    return fmt::format("To read it as NULL, add {} to nullMarkers.", Shown(text));
  }
  switch (field_.kind) {
    case kInt64:
    case kFloat64:
    case kNumeric:
    case kBigNumeric:
      if (MayBePlain(text) && ParseFloat64(text)) return "The type cannot hold this number.";
      if (!PlainNumber(text, '.') && !PlainNumber(text, ',')) return "";
      return lenient_ ? "Set dremlinDecimalMark to say whether '.' or ',' starts the fraction."
                      : "BigQuery reads only plain numbers; `dremlin load` reads this spelling.";
    case kJson:
      return CauseOf(CanonicalJson(text, WideNumberMode::kRound));
    case kGeography:
      return CauseOf(ParseGeography(text));
    case kDate:
      return "Set dateFormat to the file's spelling, such as DD/MM/YYYY.";
    case kTime:
      return "Set timeFormat to the file's spelling, such as HH12:MI AM.";
    case kDatetime:
      return "Set datetimeFormat to the file's spelling, such as DD/MM/YYYY HH24:MI.";
    case kTimestamp:
      return "Set timestampFormat to the file's spelling, such as DD/MM/YYYY HH24:MI.";
    default:
      return "";
  }
}

}  // namespace dremlin::formats

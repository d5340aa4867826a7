#include "formats/csv/records.h"

#include "base/encoding.h"
#include "base/limits.h"
#include "formats/text/text_reader.h"
#include "formats/text/unicode.h"

namespace dremlin::formats {
namespace {

constexpr std::string_view kNewlineInQuotes =
    "Missing close quote character. If a field holds a line break, set allowQuotedNewlines; if "
    "the file does not quote its fields, set quote to an empty string.";
constexpr std::string_view kQuoteNeverClosed =
    "Missing close quote character. If the file does not quote its fields, set quote to an empty "
    "string.";
constexpr std::string_view kTextAfterQuote =
    "Data between close quote character and field separator. A quote inside a field must be "
    "doubled; if the file does not quote its fields, set quote to an empty string.";
constexpr std::string_view kNul =
    "Bad character (ASCII 0) encountered. Set preserveAsciiControlCharacters to keep it, or "
    "encoding if the file is UTF-16.";

// Fields past this many are not kept: the row is too long for any table.
constexpr size_t kMaxFields = limits::kMaxColumns + 1;

// A quote opens a field only as its first character. `start` is that of a record or a field.
bool OpensField(const char* start, const char* quote, const CsvDialect& dialect) {
  for (; quote != start; --quote) {
    if (quote[-1] == dialect.delimiter) return true;
    if (!dialect.lenient || quote[-1] != ' ') return false;
  }
  return true;
}

bool IsAscii(std::string_view text) {
  char bits = 0;
  for (const char byte : text) bits |= byte;
  return (bits & 0x80) == 0;
}

bool HasNul(std::string_view text) { return text.find('\0') != std::string_view::npos; }

}  // namespace

size_t WholeCsvRecords(std::string_view text, const CsvDialect& dialect) {
  if (!dialect.quoted_newlines || !dialect.quote ||
      text.find(*dialect.quote) == std::string_view::npos) {
    return WholeLines(text);
  }
  const char quote = *dialect.quote;
  const char* const end = text.data() + text.size();
  const char* record = text.data();
  const char* closing_quote = nullptr;
  bool inside = false;
  ByteFinder finder(text, {quote, quote, '\n', '\r'});
  for (const char* hit = finder.Next(); hit != end; hit = finder.Next()) {
    if (*hit != quote) {
      if (!inside) record = hit + 1;
    } else if (inside) {
      inside = false;
      closing_quote = hit;
    } else {
      inside = OpensField(record, hit, dialect) || hit - 1 == closing_quote;
    }
  }
  return record - text.data();
}

CsvRecords::CsvRecords(std::string_view text, const CsvDialect& dialect)
    : dialect_(dialect),
      finder_(text, {dialect.delimiter, dialect.quote.value_or('\n'), '\n', '\r'}),
      next_(text.data()),
      text_end_(next_ + text.size()),
      has_odd_bytes_(!(dialect.latin1 ? IsAscii(text) : IsValidUtf8(text)) ||
                     (dialect.delimiter & 0x80) != 0 || (!dialect.allows_nul && HasNul(text))),
      fields_(16) {}

bool CsvRecords::Next() {
  if (next_ == text_end_) return false;
  start_ = next_;
  fault_ = {};
  has_doubled_quote_ = false;
  const char delimiter = dialect_.delimiter;
  const char* start = start_;
  const char* stop = nullptr;
  size_t count = 0;
  do {
    if (count == fields_.size()) count < kMaxFields ? fields_.resize(count * 2) : void(--count);
    CsvField& field = fields_[count++];
    stop = finder_.Next();
    if (stop != text_end_ && *stop != delimiter && !IsLineEnd(*stop)) [[unlikely]] {
      stop = ReadQuotedField(start, stop, field);
    } else {
      field = {.text = {start, stop}};
    }
    start = stop + 1;
  } while (stop != text_end_ && *stop == delimiter);
  field_count_ = count;

  if (text_end_ - stop > 1 && stop[0] == '\r' && stop[1] == '\n') stop = finder_.Next();
  next_ = stop == text_end_ ? stop : stop + 1;
  if (has_doubled_quote_ || has_odd_bytes_) RewriteFields();
  for (size_t i = 0; dialect_.lenient && i < count; ++i) {
    std::string_view& text = fields_[i].text;
    const auto is_plain = [](char c) { return static_cast<signed char>(c) > ' '; };
    if (!text.empty() && !(is_plain(text.front()) && is_plain(text.back())) && !fields_[i].quoted) {
      text = TrimBlanks(text);
    }
  }
  return true;
}

bool CsvRecords::is_blank() const {
  const CsvField& first = fields_[0];
  if (!fault_.empty()) return false;
  if (field_count_ == 1 && first.quoted) return false;
  if (!dialect_.lenient) return field_count_ == 1 && first.text.empty();
  if (field_count_ == 1 && first.text.starts_with("```")) return true;
  return std::ranges::all_of(fields(), [&](const CsvField& field) {
    return field.text.empty() && (dialect_.may_quote_all || !field.quoted);
  });
}

// Returns the delimiter or line end after the field.
const char* CsvRecords::ReadQuotedField(const char* start, const char* first_quote,
                                        CsvField& field) {
  if (!OpensField(start, first_quote, dialect_)) {
    const char* stop = SkipToFieldEnd();
    field = {.text = {start, stop}};
    return stop;
  }
  field = {.quoted = true};
  const char* closing = FindClosingQuote(field);
  field.text = {first_quote + 1, closing};
  if (closing == text_end_ || IsLineEnd(*closing)) {
    fault_ = closing == text_end_ ? kQuoteNeverClosed : kNewlineInQuotes;
    return closing;
  }
  const char* stop = SkipToFieldEnd();
  if (stop != closing + 1 && !(dialect_.lenient && TrimBlanks({closing + 1, stop}).empty())) {
    fault_ = kTextAfterQuote;
  }
  return stop;
}

// Or the end of the record, if there is none.
const char* CsvRecords::FindClosingQuote(CsvField& field) {
  const char quote = *dialect_.quote;
  while (true) {
    const char* hit = finder_.Next();
    if (hit == text_end_ || (IsLineEnd(*hit) && !dialect_.quoted_newlines)) return hit;
    if (*hit != quote) continue;
    if (hit + 1 == text_end_ || hit[1] != quote) return hit;
    finder_.Next();
    field.has_doubled_quote = has_doubled_quote_ = true;
  }
}

const char* CsvRecords::SkipToFieldEnd() {
  const char* hit = finder_.Next();
  while (hit != text_end_ && *hit != dialect_.delimiter && !IsLineEnd(*hit)) hit = finder_.Next();
  return hit;
}

void CsvRecords::RewriteFields() {
  if (buffers_.size() < field_count_) buffers_.resize(field_count_);
  for (size_t i = 0; i < field_count_; ++i) Rewrite(fields_[i], buffers_[i]);
}

void CsvRecords::Rewrite(CsvField& field, std::string& buffer) {
  if (field.has_doubled_quote) {
    buffer.clear();
    for (size_t i = 0; i < field.text.size(); i += field.text[i] == dialect_.quote ? 2 : 1) {
      buffer += field.text[i];
    }
    field.text = buffer;
  }
  if (!has_odd_bytes_) return;
  if (!dialect_.allows_nul && HasNul(field.text)) fault_ = kNul;
  if (IsAscii(field.text) || (!dialect_.latin1 && IsValidUtf8(field.text))) return;
  if (dialect_.lenient && !dialect_.latin1) fault_ = kNotUtf8;
  has_replaced_bytes_ = !dialect_.latin1 && !dialect_.lenient;
  buffer = dialect_.latin1 ? Latin1ToUtf8(field.text) : RepairedUtf8(field.text);
  field.text = buffer;
}

}  // namespace dremlin::formats

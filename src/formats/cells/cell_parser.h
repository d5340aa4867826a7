// Turns the text of one CSV field or JSON value into a value of its column's type.
#pragma once

#include <map>

#include "formats/cells/time_parser.h"
#include "types/column_writer.h"
#include "types/schema.h"

namespace dremlin::formats {

// How a column's values are written, as far as detection could prove it.
struct Spelling {
  DateOrder date_order = DateOrder::kUnknown;
  char decimal_mark = 0;  // '.' or ','; 0 if nothing speaks against '.', and '?' if in doubt.
  // The type is a lenient load's guess, which a value that it would damage must disprove.
  bool is_guess = false;
};

// By the lower-case path of the field, such as "address.since".
using Spellings = std::map<std::string, Spelling>;

std::string ToString(const Spellings& spellings);

// Takes true, t, yes and y, and their opposites, in any case.
std::optional<bool> ReadBoolWord(std::string_view text);

class CellParser {
 public:
  // The field is not a STRUCT. Its mode is the caller's to check.
  CellParser(Field field, const ReadOptions& options, Spelling spelling = {});

  bool takes_any_text() const { return is_free_text_; }

  // Returns false, and writes nothing, if the text is not a value that the column can hold.
  bool Parse(std::string_view text, ColumnWriter& column, size_t row) const {
    if (is_free_text_) {
      column.Set(row, text);
      return true;
    }
    return ParseTyped(text, column, row);
  }
  // For a JSON number, which is never in a local spelling.
  bool ParseNumber(std::string_view text, ColumnWriter& column, size_t row) const;
  // For bytes that a binary format holds as they are.
  bool ParseBytes(std::string_view bytes, ColumnWriter& column, size_t row) const;

  // Why Parse refused the text, and the option that would help.
  std::string Refusal(std::string_view text) const;

 private:
  bool ParseTyped(std::string_view text, ColumnWriter& column, size_t row) const;
  bool ParseTime(std::string_view text, ColumnWriter& column, size_t row) const;
  bool ParseRange(std::string_view text, ColumnWriter& column, size_t row) const;
  bool MayBePlain(std::string_view text) const;
  bool DisprovesGuess(std::string_view number) const;
  bool ParsePlainNumber(std::string_view text, ColumnWriter& column, size_t row) const;
  bool ParseTypedNumber(std::string_view text, ColumnWriter& column, size_t row) const;
  std::string Advice(std::string_view text) const;

  Field field_;
  bool is_free_text_;
  bool lenient_;
  Format format_;
  Spelling spelling_;
  TimeParser times_;
};

}  // namespace dremlin::formats

// Learns a column's type, and how its values are spelled, from a sample of them.
#pragma once

#include <span>

#include "formats/cells/cell_parser.h"
#include "formats/format_reader.h"

namespace dremlin::formats {

// What the profiles of one load share.
struct ProfileRules {
  explicit ProfileRules(const ReadOptions& options)
      : lenient(options.lenient),
        decimal_mark(options.decimal_mark),
        point_is_decimal(options.format == Format::kSheets),
        times(options) {}

  bool lenient;
  char decimal_mark;
  bool point_is_decimal;  // In a plain number without quotes, as a workbook stores them.
  TimeParser times;
};

// How many rows detection reads, at least.
int64_t RowsToSample(const ReadOptions& options);

class ColumnProfile {
 public:
  explicit ColumnProfile(const ProfileRules& rules) : rules_(&rules) {}

  // Takes a value that is not NULL.
  void Add(std::string_view text, int64_t line, bool is_quoted = false);
  void AddJsonNumber(std::string_view text);

  // Whether the text alone would be detected as another type than STRING.
  static bool IsTyped(const ProfileRules& rules, std::string_view text);

  bool has_values() const { return typed_values_ + text_values_ + words_for_no_value_ > 0; }
  // Whether all values are of one type other than STRING, even if their spelling is in doubt.
  bool is_typed() const { return typed_values_ > 0 && readings_ != 0; }
  // Whether later values could still prove the order of day and month.
  bool is_date_order_open() const;

  // '.' or ',' if the values prove it, and 0 otherwise.
  char ProvenDecimalMark() const;
  // Gives the mark that the rest of the file suggests: 0 for none, or '?' if a point is suspect.
  void SuggestDecimalMark(char mark) { suggested_mark_ = mark; }

  TypeKind Kind() const;
  // `gives_type` says whether the column's type is Kind(), and not one of a schema.
  Spelling GetSpelling(bool gives_type) const;
  // Adds what a user would not expect of a column of this name and type.
  void Explain(std::string_view name, TypeKind kind, Notes& notes) const;

 private:
  struct Example {
    std::string text;
    int64_t line = 0;
  };

  unsigned Readings(std::string_view text, unsigned wanted, int64_t line);
  unsigned NumberReadings(std::string_view text, int64_t line);
  unsigned TimeReadings(std::string_view text, unsigned wanted, int64_t line);
  char DecimalMark() const;
  std::string WhyString() const;

  const ProfileRules* rules_;
  unsigned readings_ = ~0U;  // A bit for each way in which all the values can be read.
  int64_t typed_values_ = 0;
  int64_t text_values_ = 0;
  int64_t values_with_unit_ = 0;
  int64_t words_for_no_value_ = 0;
  bool is_quoted_ = false;  // The value that is being added.
  bool all_numbers_plain_ = true;
  bool all_day_numbers_ = true;
  char suggested_mark_ = 0;
  std::optional<Example> first_misfit_;
  std::optional<Example> first_text_;
  std::optional<Example> first_word_for_no_value_;
  std::optional<Example> two_way_date_;
  std::optional<Example> two_way_number_;
};

// Lets the columns that prove a decimal mark settle it for the others.
void ShareDecimalMark(std::span<ColumnProfile* const> profiles, bool point_is_suspect);

}  // namespace dremlin::formats

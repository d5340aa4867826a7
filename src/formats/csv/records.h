// Splits CSV text into records and fields.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "formats/text/byte_finder.h"

namespace dremlin::formats {

struct CsvDialect {
  char delimiter = ',';
  std::optional<char> quote = '"';
  bool quoted_newlines = false;
  bool allows_nul = false;
  bool latin1 = false;
  // Spaces around a field are not part of it, and bytes that are not UTF-8 are a fault.
  bool lenient = false;
  // False if the header shows that the file does not quote every field.
  bool may_quote_all = true;
};

struct CsvField {
  std::string_view text;  // UTF-8.
  bool quoted = false;
  bool has_doubled_quote = false;
};

// The length of the whole records with which the text starts.
size_t WholeCsvRecords(std::string_view text, const CsvDialect& dialect);

class CsvRecords {
 public:
  CsvRecords(std::string_view text, const CsvDialect& dialect);

  // Moves to the next record, which may be blank. Earlier fields become invalid.
  bool Next();

  std::span<const CsvField> fields() const { return {fields_.data(), field_count_}; }
  const char* start() const { return start_; }
  // Where the next record starts.
  const char* end() const { return next_; }
  // Why the record is malformed; empty if it is not.
  std::string_view fault() const { return fault_; }
  // Whether some bytes so far were not UTF-8, and became U+FFFD.
  bool has_replaced_bytes() const { return has_replaced_bytes_; }
  // An empty line or, in a lenient dialect, a row with no values or a Markdown fence.
  bool is_blank() const;

 private:
  const char* ReadQuotedField(const char* start, const char* first_quote, CsvField& field);
  const char* FindClosingQuote(CsvField& field);
  const char* SkipToFieldEnd();
  void RewriteFields();
  void Rewrite(CsvField& field, std::string& buffer);

  CsvDialect dialect_;
  ByteFinder finder_;
  const char* start_ = nullptr;
  const char* next_;
  const char* text_end_;
  bool has_odd_bytes_;
  bool has_doubled_quote_ = false;
  bool has_replaced_bytes_ = false;
  std::vector<CsvField> fields_;
  size_t field_count_ = 0;
  std::vector<std::string> buffers_;
  std::string_view fault_;
};

}  // namespace dremlin::formats

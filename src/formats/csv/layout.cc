#include "formats/csv/layout.h"

#include "base/ascii.h"
#include "formats/cells/typed_number.h"
#include "formats/csv/column_matching.h"

namespace dremlin::formats {
namespace {

constexpr size_t kRowsToSniff = 500;
constexpr size_t kRowsToFindTable = 60;

using Row = std::vector<std::string>;

// The most common of the numbers, the greater in a tie, and how often it occurs.
std::pair<size_t, size_t> MostCommon(const std::map<size_t, size_t>& counts) {
  std::pair<size_t, size_t> best;
  for (const auto& entry : counts) {
    if (entry.second >= best.second) best = entry;
  }
  return best;
}

struct Fit {
  bool splits = false;   // Whether most rows have several fields.
  size_t even_rows = 0;  // How many well-formed rows have the usual number of fields.
  size_t fields = 0;
  bool has_quoted_newline = false;

  bool IsBetterThan(const Fit& other) const {
    return splits && std::tuple(splits, even_rows, fields) >
                         std::tuple(other.splits, other.even_rows, other.fields);
  }
};

Fit TryDialect(std::string_view head, CsvDialect dialect, int64_t rows_to_skip) {
  dialect.quoted_newlines = true;
  CsvRecords records(head, dialect);
  std::map<size_t, size_t> widths;
  Fit fit;
  for (size_t rows = 0; rows < kRowsToSniff && records.Next(); ++rows) {
    if (rows_to_skip-- > 0 || records.is_blank() || !records.fault().empty()) continue;
    ++widths[records.fields().size()];
    for (const CsvField& field : records.fields()) {
      fit.has_quoted_newline |= field.quoted && std::ranges::any_of(field.text, IsLineEnd);
    }
  }
  std::tie(fit.fields, fit.even_rows) = MostCommon(widths);
  fit.splits = fit.fields > 1;
  return fit;
}

// A first line such as "sep=;" tells a spreadsheet the delimiter.
std::optional<char> DeclaredDelimiter(std::string_view head) {
  if (head.starts_with('"')) head.remove_prefix(1);
  if (head.size() < 6 || !StartsWithIgnoreCase(head, "sep=")) return std::nullopt;
  return IsLineEnd(head[5]) || head[5] == '"' ? std::optional(head[4]) : std::nullopt;
}

size_t Filled(const Row& row) {
  return std::ranges::count_if(row, [](const std::string& cell) { return !cell.empty(); });
}

// The first rows of a file, among which the header is sought. A blank row has no cells.
class TableStart {
 public:
  TableStart(std::string_view head, const CsvDialect& dialect, const ReadOptions& options)
      : rules_(options) {
    CsvRecords records(head, dialect);
    PlaceFinder places({.text = head});
    while (rows_.size() < kRowsToFindTable && records.Next()) {
      lines_.push_back(places.Of(records.start()).line);
      Row& row = rows_.emplace_back();
      if (records.is_blank() || (rows_.size() == 1 && DeclaredDelimiter(head))) continue;
      for (const CsvField& field : records.fields()) row.emplace_back(field.text);
      widest_ = std::max(widest_, Filled(row));
      ++widths_[row.size()];
    }
  }

  size_t size() const { return rows_.size(); }
  const Row& cells(size_t row) const { return rows_[row]; }
  int64_t line(size_t row) const { return lines_[row]; }
  size_t FirstFilledRow(size_t from = 0) const {
    while (from < size() && rows_[from].empty()) ++from;
    return from;
  }

  // The first row of the table.
  size_t FindHeader() const {
    constexpr size_t kMaxTitleRows = 20;
    const size_t first = FirstFilledRow();
    for (size_t i = first + 1; i < std::min(size(), kMaxTitleRows); ++i) {
      if (rows_[i - 1].empty() && !rows_[i].empty() && NamesTypedColumns(i)) return i;
      if (IsLikeTheRowsBelow(i)) break;
    }
    return FirstFullRowBelowTitles(first).value_or(first);
  }

  // Whether the row has words, such as "kg", above columns of numbers, and little else.
  bool IsUnits(size_t index) const {
    if (index + 2 >= size() || !IsText(rows_[index])) return false;
    size_t units = 0;
    size_t others = 0;
    for (size_t column = 0; column < rows_[index].size(); ++column) {
      const std::string& cell = rows_[index][column];
      const bool is_typed = IsTypedBelow(index, column);
      if (cell.empty() || IsWordForNoValue(cell)) continue;
      if (is_typed && IsNumberWithUnit(cell)) return false;
      ++(is_typed ? units : others);
    }
    return units > 1 || (units == 1 && others == 0 && rows_[index].size() > 1);
  }

  // Whether some cell is of the type of the column below it, as no name would be.
  bool LooksLikeData(size_t index) const {
    for (size_t column = 0; column < rows_[index].size(); ++column) {
      if (ColumnProfile::IsTyped(rules_, rows_[index][column]) && IsTypedBelow(index, column)) {
        return true;
      }
    }
    return false;
  }

  // What the row has in the places of the schema's columns that are not text.
  enum class Filling { kNothing, kWords, kValues };
  Filling FillingOfTypedColumns(size_t index, const Schema& schema) const {
    Filling filling = Filling::kNothing;
    for (size_t column = 0; column < std::min(rows_[index].size(), schema.size()); ++column) {
      const std::string& cell = rows_[index][column];
      if (schema[column].kind == kString || schema[column].kind == kBytes || cell.empty()) continue;
      if (ColumnProfile::IsTyped(rules_, cell)) return Filling::kValues;
      if (std::ranges::none_of(cell, IsDigit) && !IsWordForNoValue(cell)) filling = Filling::kWords;
    }
    return filling;
  }

  bool NamesTypedColumns(size_t index) const {
    const Row& row = rows_[index];
    if (!IsFull(row) || !IsText(row)) return false;
    for (size_t column = 0; column < row.size(); ++column) {
      const std::string& cell = row[column];
      const bool is_name =
          !cell.empty() && !IsWordForNoValue(cell) && std::ranges::none_of(cell, IsDigit);
      if (is_name && IsTypedBelow(index, column)) return true;
    }
    return false;
  }

  size_t widest() const { return widest_; }

 private:
  // The column of row labels often has no name.
  bool IsFull(const Row& row) const { return Filled(row) + (row[0].empty() ? 1 : 0) >= widest_; }

  bool IsText(const Row& row) const {
    return std::ranges::none_of(row,
                                [&](auto& cell) { return ColumnProfile::IsTyped(rules_, cell); });
  }

  // Titles are narrower than the table, and are either much so or set apart.
  std::optional<size_t> FirstFullRowBelowTitles(size_t first) const {
    const size_t usual_width = MostCommon(widths_).first;
    bool all_titles = true;
    for (size_t i = first; i < size(); ++i) {
      const Row& row = rows_[i];
      if (row.empty()) continue;
      if (IsFull(row) && row.size() >= usual_width) {
        if (i == first) break;
        const bool is_header =
            rows_[i - 1].empty()
                ? all_titles || IsText(row)
                : all_titles && (NamesTypedColumns(i) || NamesTextColumns(i, i - first));
        return is_header ? std::optional(i) : std::nullopt;
      }
      all_titles &= row.size() < usual_width || Filled(row) * 2 <= widest_;
    }
    return std::nullopt;
  }

  // Whether the row is as wide as the table and has a value of some column's type.
  bool IsLikeTheRowsBelow(size_t index) const {
    const Row& row = rows_[index];
    if (row.size() < widest_) return false;
    for (size_t column = 0; column < row.size(); ++column) {
      if (!ColumnProfile::IsTyped(rules_, row[column])) continue;
      const Row& last = *std::find_if_not(rows_.rbegin(), rows_.rend(), std::mem_fn(&Row::empty));
      ColumnProfile profile(rules_);
      profile.Add(row[column], 0);
      profile.Add(column < last.size() ? last[column] : "", 0);
      if (profile.is_typed()) return true;
    }
    return false;
  }

  // One word above two columns of text may be the header of names such as "Doe, Jo".
  bool NamesTextColumns(size_t index, size_t titles) const {
    const Row& above = rows_[index - 1];
    return IsText(rows_[index]) && (widest_ > 2 || titles > 1) &&
           (Filled(above) == 1 || above.size() < widest_);
  }

  bool IsTypedBelow(size_t index, size_t column) const {
    ColumnProfile profile(rules_);
    for (size_t i = index + 1; i < size(); ++i) {
      if (column < rows_[i].size()) profile.Add(rows_[i][column], 0);
    }
    return profile.is_typed();
  }

  ProfileRules rules_;
  std::vector<Row> rows_;
  std::vector<int64_t> lines_;
  std::map<size_t, size_t> widths_;
  size_t widest_ = 0;
};

bool IsLabelOfTotals(std::string_view text) {
  constexpr std::array<std::string_view, 6> kLabels = {"total", "totals", "grand total",
                                                       "sum",   "summe",  "gesamt"};
  if (text.ends_with(':')) text.remove_suffix(1);
  return std::ranges::count(kLabels, ToLower(text)) > 0;
}

}  // namespace

CsvDialect FindDialect(std::string_view head, const ReadOptions& options) {
  const CsvOptions& csv = options.csv;
  CsvDialect dialect{.delimiter = csv.delimiter.value_or(','),
                     .quote = csv.quote,
                     .quoted_newlines = csv.allow_quoted_newlines || options.lenient,
                     .allows_nul = csv.preserve_control_characters,
                     .latin1 = IsLatin1(options.encoding),
                     .lenient = options.lenient};
  if (!options.autodetect && !options.lenient) return dialect;
  if (const auto declared = DeclaredDelimiter(head); declared && options.lenient) {
    dialect.delimiter = csv.delimiter.value_or(*declared);
    return dialect;
  }

  const int64_t above_header = csv.skip_leading_rows.value_or(1) - 1;
  Fit best = TryDialect(head, dialect, above_header);
  const std::string_view others = csv.delimiter ? "" : options.lenient ? "\t;|" : "\t|";
  for (const char delimiter : others) {
    CsvDialect other = dialect;
    other.delimiter = delimiter;
    const Fit fit = TryDialect(head, other, above_header);
    if (delimiter == dialect.quote || !fit.IsBetterThan(best)) continue;
    best = fit;
    dialect = other;
  }
  dialect.quoted_newlines |= best.has_quoted_newline;
  return dialect;
}

CsvLayout FindLenientLayout(std::string_view head, const SourceFile& file,
                            const ReadRequest& request) {
  CsvLayout layout{.dialect = FindDialect(head, request.options)};
  if (const auto rows = request.options.csv.skip_leading_rows) {
    layout.leading_rows = layout.header_row = *rows;
    return layout;
  }
  const TableStart start(head, layout.dialect, request.options);
  const size_t header = start.FindHeader();
  if (header == start.size()) return layout;
  const bool is_foreign = !request.schema.empty() &&
                          !NamesAnyField(start.cells(header), request.schema, request.options);
  const TableStart::Filling filling = start.FillingOfTypedColumns(header, request.schema);
  const bool is_data = is_foreign && filling == TableStart::Filling::kValues;
  layout.leading_rows = static_cast<int64_t>(header) + (is_data ? 0 : 1);
  layout.header_row = is_data ? 0 : layout.leading_rows;

  Notes& notes = *request.notes;
  if (header != start.FirstFilledRow()) {
    notes.Add(fmt::format("{}: the table starts at line {}, and the lines above it are skipped.",
                          file.uri, start.line(header)));
  } else if (is_data) {
    notes.Add(fmt::format(
        "{}: line {} is loaded as data. If it is the header, set skipLeadingRows to {}.", file.uri,
        start.line(header), header + 1));
  } else if (is_foreign ? filling == TableStart::Filling::kNothing : start.LooksLikeData(header)) {
    notes.Add(
        fmt::format("{}: line {} is taken as the header. If it is data, set skipLeadingRows "
                    "to 0.",
                    file.uri, start.line(header)));
  }
  if (!is_data && start.IsUnits(header + 1)) {
    ++layout.leading_rows;
    notes.Add(
        fmt::format("{}: line {} is skipped as a row of units. To load it, set "
                    "skipLeadingRows to {}.",
                    file.uri, start.line(header + 1), layout.header_row));
  }
  return layout;
}

void RefuseHiddenTable(std::string_view head, char delimiter, const ReadOptions& lenient) {
  const CsvDialect dialect = FindDialect(head, lenient);
  const TableStart start(head, dialect, lenient);
  const size_t header = start.FindHeader();
  if (header == start.size() || start.widest() < 2 || !start.NamesTypedColumns(header)) return;
  std::vector<std::string> settings;
  if (dialect.delimiter != delimiter) {
    settings.push_back("fieldDelimiter to " + Shown({&dialect.delimiter, 1}));
  }
  if (header > 0) settings.push_back(fmt::format("skipLeadingRows to {}", header + 1));
  if (settings.empty()) return;
  throw error::Invalid(
      "Line {} looks like the header of a table, but would be loaded as a row of strings. Set {}; "
      "or, if that is meant, set skipLeadingRows to 0.",
      start.line(header), fmt::join(settings, " and "));
}

void RemoveTotals(TextBlock& block, const CsvDialect& dialect, const SourceFile& file,
                  Notes& notes) {
  const char* last = nullptr;
  for (CsvRecords records(block.text, dialect); records.Next();) {
    if (!records.is_blank()) last = records.start();
  }
  if (last == nullptr) return;
  CsvRecords record(block.text.substr(last - block.text.data()), dialect);
  record.Next();
  size_t labels = 0;
  size_t numbers = 0;
  size_t empty = 0;
  for (const CsvField& field : record.fields()) {
    labels += numbers == 0 && IsLabelOfTotals(field.text) ? 1 : 0;
    numbers += PlainNumber(field.text, '.') || PlainNumber(field.text, ',') ? 1 : 0;
    empty += field.text.empty() ? 1 : 0;
  }
  if (labels != 1 || numbers == 0 || labels + numbers + empty < record.fields().size()) return;

  // A row with no gap may be data: there are companies named Total.
  const int64_t line = PlaceFinder(block).Of(last).line;
  if (empty == 0) {
    notes.Add(fmt::format("{}: line {} is loaded, but may be a row of totals.", file.uri, line));
  } else {
    notes.Add(fmt::format("{}: line {} is skipped as a row of totals.", file.uri, line));
    block.text = block.text.substr(0, last - block.text.data());
  }
}

}  // namespace dremlin::formats

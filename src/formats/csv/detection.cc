#include "formats/csv/detection.h"

#include "base/ascii.h"
#include "base/limits.h"
#include "formats/column_names.h"
#include "formats/csv/column_matching.h"

namespace dremlin::formats {
namespace {

struct SampledColumn {
  std::string name;  // Empty if the file gives none.
  size_t position = 0;
  ColumnProfile profile;
  ColumnProfile lenient_profile;  // Of a load as BigQuery's, to explain what it leaves as text.
};

ReadOptions MadeLenient(ReadOptions options) {
  options.lenient = true;
  return options;
}

class CsvDetector {
 public:
  explicit CsvDetector(const ReadRequest& request)
      : request_(request), options_(request.options), rules_(options_) {}

  CsvDetection Detect() {
    for (const SourceFile& file : request_.files) {
      InFile(file, [&] { options_.lenient ? SampleLeniently(file) : SampleAsBigQuery(file); });
      if (!options_.lenient && !columns_.empty()) break;
    }
    std::vector<ColumnProfile*> profiles;
    for (SampledColumn& column : columns_) profiles.push_back(&column.profile);
    ShareDecimalMark(profiles, has_semicolons_);
    request_.schema.empty() ? DescribeColumns() : DescribeFields();
    return std::move(result_);
  }

 private:
  using Columns = std::vector<SampledColumn*>;

  // BigQuery samples one file. Its first row is a header if it is all strings and the rest is not.
  void SampleAsBigQuery(const SourceFile& source) {
    CsvFile file(request_, source);
    CsvLayout layout = file.layout();
    const std::vector<std::string>& header = file.header();
    Columns columns;
    Widen(columns, header.size());
    Sample(file, columns, /*may_widen=*/header.empty() || options_.csv.allow_jagged_rows);

    const bool all_strings =
        std::ranges::none_of(columns, [](auto* column) { return column->profile.is_typed(); });
    const bool is_named = !request_.schema.empty() && options_.csv.skip_leading_rows;
    if (is_named || (!all_strings && AreStrings(header, columns))) {
      const std::vector<std::string> names = NamesOfHeader(header, options_);
      for (size_t i = 0; i < names.size(); ++i) columns[i]->name = names[i];
    } else {
      if (request_.schema.empty() && !options_.csv.skip_leading_rows &&
          options_.format == Format::kCsv) {
        RefuseHiddenTable(TextReader(OpenText(source, options_)).head(), layout.dialect.delimiter,
                          lenient_options_);
      }
      layout.header_row = 0;
      layout.leading_rows = options_.csv.skip_leading_rows.value_or(0);
      for (size_t i = 0; layout.leading_rows == 0 && i < header.size(); ++i) {
        AddValue({.text = header[i]}, 1, *columns[i]);
      }
    }
    header_ = layout.header_row == 0 ? std::vector<std::string>() : header;
    result_.layout = layout;
    if (columns.size() == 1 && !options_.csv.delimiter && !header.empty() &&
        header[0].find(';') != std::string::npos) {
      request_.notes->Add("The file has one column. If semicolons part it, set fieldDelimiter.");
    }
  }

  // A lone letter such as y is a name, unless it stands above booleans.
  bool AreStrings(const std::vector<std::string>& row, const Columns& columns) const {
    for (size_t i = 0; i < row.size(); ++i) {
      const bool is_name =
          row[i].size() == 1 && IsLetter(row[i][0]) && columns[i]->profile.Kind() != kBool;
      if (!is_name && ColumnProfile::IsTyped(rules_, row[i])) return false;
    }
    return true;
  }

  // Every file is sampled, and columns of the same name are one.
  void SampleLeniently(const SourceFile& source) {
    CsvFile file(request_, source);
    has_semicolons_ |= file.layout().dialect.delimiter == ';';
    Columns columns;
    if (request_.schema.empty()) {
      for (const std::string& name : NamesOfHeader(file.header(), options_)) {
        columns.push_back(&ColumnOf(name, columns.size()));
      }
    } else {
      for (const auto target : MatchColumns(file.header(), request_.schema, options_)) {
        columns.push_back(&ColumnOf(target ? request_.schema[*target].name : "", columns.size()));
      }
    }
    Sample(file, columns, /*may_widen=*/request_.schema.empty() && file.header().empty());
  }

  SampledColumn& ColumnOf(const std::string& name, size_t position) {
    const std::string key = name.empty() ? fmt::format(" {}", position) : ToLower(name);
    SampledColumn*& column = columns_by_name_[key];
    if (column == nullptr) {
      if (columns_.size() == limits::kMaxColumns) {
        throw error::Invalid("There are more than {} columns", limits::kMaxColumns);
      }
      column = &columns_.emplace_back(name, position, ColumnProfile(rules_),
                                      ColumnProfile(lenient_rules_));
    }
    return *column;
  }

  void Widen(Columns& columns, size_t width) {
    while (columns.size() < width) columns.push_back(&ColumnOf("", columns.size()));
  }

  void Sample(CsvFile& file, Columns& columns, bool may_widen) {
    const auto is_open = [](auto* column) { return column->profile.is_date_order_open(); };
    int64_t rows_left = RowsToSample(options_);
    while (const auto block = file.Next()) {
      PlaceFinder places(*block);
      for (CsvRecords records(block->text, file.layout().dialect); records.Next();) {
        if (records.is_blank() || !records.fault().empty()) continue;
        if (--rows_left < 0 && !(options_.lenient && std::ranges::any_of(columns, is_open))) {
          result_.sampled_in_part = true;
          return;
        }
        const auto fields = records.fields();
        if (may_widen) Widen(columns, fields.size());
        if (fields.size() < columns.size() && !options_.csv.allow_jagged_rows &&
            !options_.lenient) {
          continue;
        }
        const int64_t line = places.Of(records.start()).line;
        if (!options_.lenient) NoteUntidiness(fields, line);
        for (size_t i = 0; i < std::min(fields.size(), columns.size()); ++i) {
          AddValue(fields[i], line, *columns[i]);
        }
      }
    }
  }

  void NoteUntidiness(std::span<const CsvField> fields, int64_t line) {
    const auto is_padded = [](const CsvField& field) {
      return !field.quoted && TrimSpace(field.text) != field.text;
    };
    if (std::ranges::any_of(fields, is_padded) && !std::exchange(has_padding_, true)) {
      request_.notes->Add(fmt::format(
          "Line {} has spaces around a field, which BigQuery keeps; `dremlin load` drops them.",
          line));
    }
    const auto is_empty = [](const CsvField& field) { return field.text.empty(); };
    if (std::ranges::all_of(fields, is_empty) && !std::exchange(has_empty_row_, true)) {
      request_.notes->Add(fmt::format(
          "Line {} has no values, and BigQuery loads it; `dremlin load` skips it.", line));
    }
  }

  void AddValue(const CsvField& field, int64_t line, SampledColumn& column) const {
    if (field.text.empty() || IsNullMarker(field, options_.csv)) return;
    column.profile.Add(field.text, line, field.quoted);
    if (!options_.lenient) column.lenient_profile.Add(field.text, line, field.quoted);
  }

  void DescribeColumns() {
    UniqueNames names;
    for (const SampledColumn& column : columns_) {
      // A trailing delimiter makes a column with neither a name nor values.
      const bool is_padding = column.name.empty() && !column.profile.has_values();
      if (is_padding && options_.lenient && options_.csv.skip_leading_rows != 0) continue;
      if (column.name.empty() && column.position > 0 && options_.lenient &&
          !options_.csv.skip_leading_rows) {
        request_.notes->Add(
            fmt::format("The header has no name for column {}. If the real header "
                        "is further down, set skipLeadingRows to its row.",
                        column.position + 1));
      }
      const TypeKind kind = column.profile.Kind();
      const std::string name =
          names.Claim(column.name.empty() ? GeneratedName(kind, column.position) : column.name,
                      column.position);
      Describe(result_.schema.emplace_back(Field{.name = name, .kind = kind}), column.profile);
      if (const TypeKind meant = column.lenient_profile.Kind(); kind == kString && meant != kind) {
        request_.notes->Add(fmt::format(
            "Column {} is STRING because BigQuery does not know its spelling; `dremlin load` reads "
            "it as {}.",
            name, KindName(meant)));
      }
    }
  }

  void DescribeFields() {
    result_.schema = request_.schema;
    const ColumnTargets targets = MatchColumns(header_, result_.schema, options_);
    for (size_t i = 0; i < columns_.size(); ++i) {
      const auto target = options_.lenient     ? FindField(result_.schema, columns_[i].name)
                          : i < targets.size() ? targets[i]
                                               : std::nullopt;
      if (target && result_.schema[*target].kind != kString) {
        Describe(result_.schema[*target], columns_[i].profile);
      }
    }
  }

  void Describe(const Field& field, const ColumnProfile& profile) {
    result_.spellings[ToLower(field.name)] = profile.GetSpelling(request_.schema.empty());
    profile.Explain(field.name, field.kind, *request_.notes);
  }

  const ReadRequest& request_;
  const ReadOptions& options_;
  ProfileRules rules_;
  ReadOptions lenient_options_ = MadeLenient(options_);
  ProfileRules lenient_rules_{lenient_options_};
  std::deque<SampledColumn> columns_;
  std::unordered_map<std::string, SampledColumn*> columns_by_name_;
  std::vector<std::string> header_;  // Of the file that BigQuery would sample.
  bool has_semicolons_ = false;
  bool has_padding_ = false;
  bool has_empty_row_ = false;
  CsvDetection result_;
};

}  // namespace

CsvDetection DetectCsv(const ReadRequest& request) { return CsvDetector(request).Detect(); }

}  // namespace dremlin::formats

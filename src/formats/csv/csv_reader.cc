#include "formats/csv/csv_reader.h"

#include "base/ascii.h"
#include "formats/cells/typed_number.h"
#include "formats/csv/column_matching.h"
#include "formats/csv/detection.h"

namespace dremlin::formats {
namespace {

// How the records of one file become rows.
struct RowPlan {
  const ReadOptions& options;
  const Schema& schema;
  const std::vector<CellParser>& parsers;
  Notes& notes;
  CsvDialect dialect;
  ColumnTargets targets;
  std::vector<size_t> absent_fields;
  bool is_first_row_data = false;
};

class CsvPart final : public RowPart {
 public:
  CsvPart(const RowPlan& plan, const TextBlock& block, BadRecords& bad_records)
      : plan_(plan),
        records_(block.text, plan.dialect),
        places_(block),
        bad_records_(bad_records) {}

  size_t Read(std::span<ColumnWriter* const> wanted, size_t capacity) override {
    const AllWriters all(wanted, plan_.schema, capacity);
    const std::span<ColumnWriter* const> columns = all.get();
    ChooseCells(wanted, columns);
    size_t row = 0;
    while (row < capacity && records_.Next()) {
      if (records_.is_blank()) continue;
      if (ReadRow(columns, row)) {
        ++row;
        continue;
      }
      for (ColumnWriter* column : columns) column->Reset(row);
      const Place place = places_.Of(records_.start());
      if (place.line == 1 && plan_.is_first_row_data) {
        cause_ += " If this line is a header, set skipLeadingRows to 1.";
      } else if (!cells_.empty() && IsHeader(records_.fields())) {
        cause_ +=
            fmt::format(" If this line is the header, set skipLeadingRows to {}.", place.line);
      }
      bad_records_.Add(place, cause_);
    }
    if (records_.has_replaced_bytes()) {
      plan_.notes.Add("Bytes that are not UTF-8 became U+FFFD. Set encoding, such as ISO-8859-1.");
    }
    return row;
  }

 private:
  struct CellToRead {
    size_t position;
    size_t field;
    const CellParser* parser;
    ColumnWriter* column;
  };

  // A column that is not wanted, and that no value can make bad, is not looked at.
  void ChooseCells(std::span<ColumnWriter* const> wanted, std::span<ColumnWriter* const> columns) {
    cells_.clear();
    unmatched_.clear();
    for (size_t position = 0; position < plan_.targets.size(); ++position) {
      const std::optional<size_t> field = plan_.targets[position];
      if (!field) {
        unmatched_.push_back(position);
      } else if (wanted[*field] != nullptr || !plan_.parsers[*field].takes_any_text() ||
                 plan_.schema[*field].mode == Mode::kRequired) {
        cells_.push_back({position, *field, &plan_.parsers[*field], columns[*field]});
      }
    }
  }

  bool IsHeader(std::span<const CsvField> fields) const {
    const CellToRead& cell = cells_[0];
    return cell.position < fields.size() &&
           EqualsIgnoreCase(fields[cell.position].text, plan_.schema[cell.field].name);
  }

  bool Refuse(std::string cause) {
    cause_ = std::move(cause);
    return false;
  }

  bool ReadRow(std::span<ColumnWriter* const> columns, size_t row) {
    if (!records_.fault().empty()) return Refuse(std::string(records_.fault()));
    const std::span<const CsvField> fields = records_.fields();
    if (fields.size() != plan_.targets.size() && !IsWidthAllowed(fields)) return false;
    for (const size_t position : unmatched_) {
      if (position < fields.size() && !IsSurplusAllowed(fields[position]))
        return RefuseSurplus(fields.size());
    }
    for (const CellToRead& cell : cells_) {
      const bool is_good = cell.position < fields.size()
                               ? ReadCell(fields[cell.position], cell, row)
                               : SetNull(cell.field, *cell.column, row);
      if (!is_good) return false;
    }
    return std::ranges::all_of(plan_.absent_fields,
                               [&](size_t index) { return SetNull(index, *columns[index], row); });
  }

  bool ReadCell(const CsvField& field, const CellToRead& cell, size_t row) {
    if (IsNullMarker(field, plan_.options.csv) || (field.text.empty() && IsEmptyNull(cell))) {
      return SetNull(cell.field, *cell.column, row);
    }
    if (cell.parser->Parse(field.text, *cell.column, row)) [[likely]] {
      return true;
    }
    if (plan_.options.lenient && !IsText(cell) && IsWordForNoValue(field.text)) {
      return SetNull(cell.field, *cell.column, row);
    }
    return Refuse(cell.parser->Refusal(field.text));
  }

  static bool IsText(const CellToRead& cell) {
    return cell.column->type().is(kString) || cell.column->type().is(kBytes);
  }

  // Of an empty field that is quoted, or that the null markers leave out. A spreadsheet that quotes
  // every field has no other way to write an empty cell.
  bool IsEmptyNull(const CellToRead& cell) const {
    const ReadOptions& options = plan_.options;
    if (IsText(cell)) return options.lenient && AllQuoted();
    return options.lenient || options.csv.null_markers.empty();
  }

  bool AllQuoted() const {
    const auto fields = records_.fields();
    return plan_.dialect.may_quote_all && fields.size() > 1 &&
           std::ranges::all_of(fields, &CsvField::quoted);
  }

  bool SetNull(size_t index, ColumnWriter& column, size_t row) {
    if (plan_.schema[index].mode == Mode::kRequired) {
      return Refuse(fmt::format("Required field {} cannot be null.", plan_.schema[index].name));
    }
    SetMissing(column, row);
    return true;
  }

  bool IsSurplusAllowed(const CsvField& field) const {
    return plan_.options.ignore_unknown_values || (plan_.options.lenient && field.text.empty());
  }

  bool RefuseSurplus(size_t found) {
    const size_t expected = plan_.schema.size() - plan_.absent_fields.size();
    return Refuse(fmt::format(
        "Too many values in line. Found {} column(s) when expecting {}. {}", found, expected,
        expected == 1 ? "Check fieldDelimiter, and skipLeadingRows if there are titles."
                      : "Quote a value that holds the delimiter, or set ignoreUnknownValues to "
                        "drop the extra ones."));
  }

  bool IsWidthAllowed(std::span<const CsvField> fields) {
    const ColumnTargets& targets = plan_.targets;
    if (fields.size() > targets.size()) {
      const auto is_allowed = [&](const CsvField& field) { return IsSurplusAllowed(field); };
      return std::ranges::all_of(fields.subspan(targets.size()), is_allowed) ||
             RefuseSurplus(fields.size());
    }
    const auto missing = std::span(targets).subspan(fields.size());
    if (plan_.options.csv.allow_jagged_rows || std::ranges::none_of(missing, HasTarget)) {
      return true;
    }
    return Refuse(fmt::format(
        "CSV table references column position {}, but line contains only {} columns. {}",
        targets.size() - 1, fields.size(),
        !fields[0].quoted && fields[0].text.find_first_of(",;\t|") != std::string_view::npos
            ? "Check fieldDelimiter."
            : "Set allowJaggedRows to read the missing ones as NULL."));
  }

  const RowPlan& plan_;
  CsvRecords records_;
  PlaceFinder places_;
  BadRecords& bad_records_;
  std::vector<CellToRead> cells_;
  std::vector<size_t> unmatched_;
  std::string cause_;
};

class CsvBlock final : public Block {
 public:
  CsvBlock(std::shared_ptr<const RowPlan> plan, TextBlock text)
      : plan_(std::move(plan)), text_(std::move(text)) {}

  std::unique_ptr<RowPart> Read(BadRecords& bad_records) const override {
    return std::make_unique<CsvPart>(*plan_, text_, bad_records);
  }

 private:
  std::shared_ptr<const RowPlan> plan_;
  TextBlock text_;
};

class CsvBlocks final : public FileBlocks {
 public:
  CsvBlocks(std::unique_ptr<CsvFile> file, std::shared_ptr<const RowPlan> plan)
      : file_(std::move(file)), plan_(std::move(plan)) {}

  std::shared_ptr<const Block> Next() override {
    auto text = file_->Next();
    return text ? std::make_shared<CsvBlock>(plan_, std::move(*text)) : nullptr;
  }
  int64_t bytes_read() const override { return file_->stored_bytes_read(); }

 private:
  std::unique_ptr<CsvFile> file_;
  std::shared_ptr<const RowPlan> plan_;
};

class CsvReader final : public FormatReader {
 public:
  explicit CsvReader(const ReadRequest& request)
      : request_(request),
        detection_(request.options.autodetect || request.options.lenient
                       ? DetectCsv(request)
                       : CsvDetection{.schema = request.schema}) {
    for (const Field& field : detection_.schema) {
      if (field.kind == kStruct || field.mode == Mode::kRepeated) {
        throw error::Invalid("Cannot load CSV data with a {} field. Field: {}",
                             field.kind == kStruct ? "nested" : "repeated", field.name);
      }
      parsers_.emplace_back(field, request.options, detection_.spellings[ToLower(field.name)]);
    }
  }

  const Schema& schema() const override { return detection_.schema; }
  std::string detected() const override {
    const CsvLayout layout = detection_.layout.value_or(CsvLayout());
    return fmt::format("{} {} {} {} {}", layout.dialect.delimiter, layout.dialect.quoted_newlines,
                       layout.leading_rows, layout.header_row, ToString(detection_.spellings));
  }
  bool sampled_in_part() const override { return detection_.sampled_in_part; }

  std::unique_ptr<FileBlocks> Open(const SourceFile& source) const override {
    auto file = std::make_unique<CsvFile>(request_, source, detection_.layout);
    RowPlan plan{.options = request_.options,
                 .schema = schema(),
                 .parsers = parsers_,
                 .notes = *request_.notes,
                 .dialect = file->layout().dialect,
                 .targets = MatchColumns(file->header(), schema(), request_.options),
                 .is_first_row_data = file->layout().leading_rows == 0};
    std::vector<bool> matched(schema().size());
    for (const auto target : plan.targets) {
      if (target) matched[*target] = true;
    }
    for (size_t i = 0; i < matched.size(); ++i) {
      if (matched[i]) continue;
      plan.absent_fields.push_back(i);
      request_.notes->Add(
          fmt::format("{} has no column {}, which is left NULL.", source.uri, schema()[i].name));
    }
    return std::make_unique<CsvBlocks>(std::move(file), std::make_shared<RowPlan>(std::move(plan)));
  }

 private:
  const ReadRequest& request_;
  CsvDetection detection_;
  std::vector<CellParser> parsers_;
};

}  // namespace

std::unique_ptr<FormatReader> MakeCsvReader(const ReadRequest& request) {
  return std::make_unique<CsvReader>(request);
}

}  // namespace dremlin::formats

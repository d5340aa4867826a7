#include "formats/csv/csv_file.h"

#include "base/limits.h"
#include "base/module.h"
#include "formats/sheets/area.h"
#include "formats/sheets/workbook.h"

namespace dremlin::formats {
namespace {

std::unique_ptr<ByteStream> OpenSheetSavedAsCsv(const SourceFile& file,
                                                const ReadOptions& options) {
  constexpr size_t kMaxSheetBytes = 512 * limits::kMebibyte;
  if (options.sheet_range.empty()) return OpenText(file, options);
  TextReader reader(OpenText(file, options));
  std::string csv;
  while (const auto block = reader.Next(WholeLines)) {
    csv += block->text;
    if (csv.size() > kMaxSheetBytes) throw error::Invalid("The sheet is too large");
  }
  return BytesInMemory(CropCsv(csv, ParseSheetRange(options.sheet_range).area),
                       reader.stored_bytes_read());
}

std::unique_ptr<ByteStream> OpenCsvText(const SourceFile& file, const ReadRequest& request) {
  const ReadOptions& options = request.options;
  if (options.format != Format::kSheets) return OpenText(file, options, /*keep_latin1=*/true);
  if (!IsZip(ReadBytes(*StoredBytes(file.path), 4))) return OpenSheetSavedAsCsv(file, options);
  SheetText sheet = Module<Workbooks>().ReadSheet(file.path, options.sheet_range, options.lenient,
                                                  request.working_memory_bytes);
  if (options.sheet_range.empty() && !sheet.other_names.empty()) {
    request.notes->Add(
        fmt::format("{}: the sheet {} is read. For {}, set googleSheetsOptions.range.", file.uri,
                    sheet.name, fmt::join(sheet.other_names, " or ")));
  }
  return BytesInMemory(std::move(sheet.csv), static_cast<int64_t>(file_size(file.path)));
}

CsvLayout FindLayout(std::string_view head, const SourceFile& file, const ReadRequest& request) {
  const ReadOptions& options = request.options;
  if (options.lenient) return FindLenientLayout(head, file, request);
  // Autodetect tests the first line; the caller learns from the rest whether it is a header.
  const int64_t rows = options.csv.skip_leading_rows.value_or(options.autodetect ? 1 : 0);
  return {.dialect = FindDialect(head, options), .leading_rows = rows, .header_row = rows};
}

}  // namespace

CsvFile::CsvFile(const ReadRequest& request, const SourceFile& file,
                 std::optional<CsvLayout> layout)
    : request_(request),
      file_(file),
      text_(OpenCsvText(file, request)),
      layout_(layout ? *layout : FindLayout(text_.head(), file, request)) {
  SkipLeadingRows();
}

std::optional<TextBlock> CsvFile::Next() {
  auto block = first_ ? std::exchange(first_, std::nullopt) : ReadBlock();
  if (block && block->is_last && layout_.dialect.lenient) {
    RemoveTotals(*block, layout_.dialect, file_, *request_.notes);
  }
  return block;
}

std::optional<TextBlock> CsvFile::ReadBlock() {
  auto block =
      text_.Next([&](std::string_view text) { return WholeCsvRecords(text, layout_.dialect); });
  if (!block || !layout_.dialect.lenient || layout_.dialect.latin1) return block;
  return Composed(std::move(*block), /*has_escapes=*/false, *request_.notes);
}

void CsvFile::SkipLeadingRows() {
  for (int64_t skipped = 0; skipped < layout_.leading_rows;) {
    first_ = ReadBlock();
    if (!first_) return;
    CsvRecords records(first_->text, layout_.dialect);
    while (skipped < layout_.leading_rows && records.Next()) {
      if (++skipped != layout_.header_row || records.is_blank()) continue;
      if (layout_.dialect.lenient && !records.fault().empty()) {
        throw error::Invalid("Line {}: {}", PlaceFinder(*first_).Of(records.start()).line,
                             records.fault());
      }
      for (const CsvField& field : records.fields()) header_.emplace_back(field.text);
      layout_.dialect.may_quote_all = std::ranges::all_of(records.fields(), &CsvField::quoted);
    }
    first_->RemovePrefix(records.end() - first_->text.data());
  }
}

}  // namespace dremlin::formats

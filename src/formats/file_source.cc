#include "formats/file_source.h"

#include "base/ascii.h"
#include "formats/avro/encoding.h"
#include "formats/byte_stream.h"
#include "formats/columnar_copies.h"
#include "formats/csv/csv_reader.h"
#include "formats/file_scan.h"
#include "formats/hive_partitions.h"
#include "formats/json/json_reader.h"
#include "formats/typed/typed_reader.h"

namespace dremlin::formats {
namespace {

void RefuseUnreadable(std::string_view start) {
  if (start.starts_with("\xD0\xCF\x11\xE0")) {
    throw error::Invalid("The file is an old or encrypted workbook. Save it as .xlsx or CSV.");
  }
  const bool is_bzip2 = start.starts_with("BZh") && start.find("1AY&SY") == 4;
  if (is_bzip2 || start.starts_with("\x28\xB5\x2F\xFD") || start.starts_with("\3757zXZ")) {
    throw error::Invalid("The file is compressed, but not with gzip. Decompress it first.");
  }
}

// The format that a file's first bytes prove, if they do.
std::optional<Format> EvidentFormat(const SourceFile& file) {
  const std::string start = InFile(file, [&] { return ReadBytes(*StoredBytes(file.path), 64); });
  InFile(file, [&] { RefuseUnreadable(start); });
  const bool is_binary = std::ranges::any_of(start, [](char c) { return c >= 0 && c < '\t'; });
  if (start.starts_with(avro::kMagic)) return Format::kAvro;
  if (IsZip(start)) return Format::kSheets;
  if (start.starts_with("PAR1") && is_binary) return Format::kParquet;
  if (start.starts_with("ORC") && is_binary) return Format::kOrc;
  return std::nullopt;
}

// No header of a CSV file starts as {" or [{ does.
bool LooksLikeJson(const SourceFile& file) {
  std::string start = InFile(file, [&] { return ReadBytes(*UncompressedBytes(file.path), 64); });
  std::erase_if(start, IsSpace);
  return start.starts_with("{\"") || start.starts_with("[{\"");
}

// Corrects the format of a lenient load, and refuses a wrong one of any other.
void SettleFormat(const SourceFile& file, ReadOptions& options) {
  const std::optional<Format> evident = EvidentFormat(file);
  if (evident && *evident != options.format) {
    if (!options.lenient) {
      throw ErrorInFile(file, *evident == Format::kSheets
                                  ? error::Invalid("The file is a workbook or a zip archive")
                                  : error::Invalid("The file is {0}. Set sourceFormat to {0}.",
                                                   FormatName(*evident)));
    }
    options.format = *evident;
  }
  if (options.lenient && options.format == Format::kCsv && !options.csv.delimiter &&
      !options.csv.skip_leading_rows && LooksLikeJson(file)) {
    options.format = Format::kJson;
  }
  if (options.format != Format::kSheets) return;
  options.csv.allow_quoted_newlines = true;
  options.csv.allow_jagged_rows = true;
  options.ignore_unknown_values |= !options.lenient;
  options.csv.delimiter = ',';
  options.csv.quote = '"';
  options.encoding.clear();
}

void RefuseMixedCompression(const std::vector<SourceFile>& files) {
  std::set<bool> kinds;
  for (const SourceFile& file : files) {
    const std::string start = InFile(file, [&] { return ReadBytes(*StoredBytes(file.path), 2); });
    if (!start.empty()) kinds.insert(IsGzip(start));
    if (kinds.size() > 1) {
      throw ErrorInFile(file, error::Invalid("One job cannot mix gzip and uncompressed files"));
    }
  }
}

std::unique_ptr<FormatReader> MakeReader(const ReadRequest& request) {
  const ReadOptions& options = request.options;
  if (IsSelfDescribing(options.format)) return MakeTypedReader(request);
  if (!options.lenient) RefuseMixedCompression(request.files);
  return options.format == Format::kJson ? MakeJsonReader(request) : MakeCsvReader(request);
}

class Files final : public FileSource {
 public:
  Files(std::vector<SourceFile> files, const ReadOptions& options, Schema schema) {
    HivePartitions hive =
        options.hive ? FindHivePartitions(files, *options.hive, schema) : HivePartitions();
    std::erase_if(schema, [&](const Field& field) { return FindField(hive.keys, field.name); });
    ReadRequest& request = opened_->request;
    request = {.files = std::move(files), .options = options, .schema = std::move(schema)};
    request.options.autodetect |= request.schema.empty() && !IsSelfDescribing(options.format);
    if (!request.files.empty()) SettleFormat(request.files.front(), request.options);
    opened_->reader = MakeReader(request);
    schema_ = opened_->reader->schema();
    if (schema_.empty()) {
      const Error empty = error::Invalid("Schema has no fields: the file has no data");
      throw request.files.empty() ? empty : ErrorInFile(request.files.front(), empty);
    }
    AddConstants(std::move(hive));
    for (const SourceFile& file : request.files) {
      std::error_code ignored;
      input_bytes_ += std::max<int64_t>(0, std::filesystem::file_size(file.path, ignored));
    }
  }

  const Schema& schema() const override { return schema_; }

  size_t EstimatedRows() const override {
    constexpr size_t kBytesInCell = 8;
    return input_bytes_ / (kBytesInCell * schema_.size()) + 1;
  }

  const std::vector<Value>& Constants(size_t file) const override {
    return opened_->constants[file];
  }

  std::vector<GroupSummary> SummarizeGroups(size_t index) const override {
    const SourceFile& file = opened_->request.files[index];
    return InFile(file, [&] { return opened_->reader->SummarizeGroups(file); });
  }

  std::unique_ptr<RowScan> ScanSome(std::vector<FileSelection> selections, ColumnarCopies* copies,
                                    std::string_view options_key) const override {
    selections.resize(opened_->request.files.size());
    const FormatReader* reader = opened_->reader.get();
    const auto reading = copies == nullptr ? std::nullopt : ReadingKey(options_key);
    FileOpener open = [=](const SourceFile& file) {
      return reading ? copies->Open(*reader, file, *reading) : reader->Open(file);
    };
    const std::scoped_lock lock(mutex_);
    log_ = std::make_shared<ScanLog>();
    return ScanFiles(opened_, std::move(selections), std::move(open), log_);
  }

  ReadReport Report() const override {
    const std::scoped_lock lock(mutex_);
    ReadReport report = log_->Report();
    report.input_bytes = input_bytes_;
    report.notes = opened_->request.notes->All();
    report.sample_was_too_small = opened_->request.options.lenient && report.bad_records > 0 &&
                                  opened_->reader->sampled_in_part();
    return report;
  }

 private:
  // All but a file's own bytes that decides its rows; nothing if it is not worth a copy.
  std::optional<std::string> ReadingKey(std::string_view options_key) const {
    const Format format = opened_->request.options.format;
    if (format == Format::kParquet || format == Format::kOrc) return std::nullopt;
    return fmt::format("{}\n{}", options_key, opened_->reader->detected());
  }

  void AddConstants(HivePartitions hive) {
    const ReadRequest& request = opened_->request;
    for (const Field& key : hive.keys) {
      if (FindField(schema_, key.name)) {
        throw error::Invalid("The partition key {} is also a column of the files", key.name);
      }
      schema_.push_back(key);
    }
    opened_->constants = std::move(hive.values);
    opened_->constants.resize(request.files.size());
    if (!request.options.add_file_name) return;
    schema_.push_back({.name = "_FILE_NAME"});
    for (size_t i = 0; i < request.files.size(); ++i) {
      opened_->constants[i].push_back(Value::String(request.files[i].uri));
    }
  }

  std::shared_ptr<OpenedFiles> opened_ = std::make_shared<OpenedFiles>();
  Schema schema_;
  int64_t input_bytes_ = 0;
  mutable std::mutex mutex_;
  mutable std::shared_ptr<ScanLog> log_ = std::make_shared<ScanLog>();
};

}  // namespace

std::shared_ptr<const FileSource> OpenFiles(std::vector<SourceFile> files,
                                            const ReadOptions& options, Schema schema) {
  return std::make_shared<Files>(std::move(files), options, std::move(schema));
}

}  // namespace dremlin::formats

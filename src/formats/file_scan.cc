#include "formats/file_scan.h"

namespace dremlin::formats {
namespace {

constexpr size_t kMaxKeptErrors = 100;

struct NumberedBlock {
  size_t number = 0;
  size_t file = 0;
  int64_t bytes = 0;
  std::shared_ptr<const Block> block;
};

class FileScan final : public RowScan {
 public:
  FileScan(std::shared_ptr<const OpenedFiles> files, std::vector<FileSelection> selections,
           FileOpener open, std::shared_ptr<ScanLog> log)
      : files_(std::move(files)),
        selections_(std::move(selections)),
        open_(std::move(open)),
        log_(std::move(log)) {}

  std::unique_ptr<RowPart> NextPart() override;

 private:
  class Part;
  class FirstBadRecord;

  const SourceFile& file(size_t index) const { return files_->request.files[index]; }
  std::shared_ptr<const Block> NextBlockOfFile();
  void KeepError(size_t file_index, Place place, std::string_view cause);
  [[noreturn]] void GiveUp(size_t block_number);

  std::shared_ptr<const OpenedFiles> files_;
  std::vector<FileSelection> selections_;
  FileOpener open_;
  std::shared_ptr<ScanLog> log_;
  size_t file_index_ = 0;
  std::unique_ptr<FileBlocks> blocks_;
  size_t group_ = 0;
  int64_t bytes_read_ = 0;
  size_t block_count_ = 0;
  std::mutex mutex_;
  std::map<size_t, NumberedBlock> unfinished_;
};

class FileScan::Part final : public RowPart, private BadRecords {
 public:
  Part(FileScan& scan, NumberedBlock block) : scan_(scan), block_(std::move(block)) {}

  size_t Read(std::span<ColumnWriter* const> columns, size_t capacity) override {
    if (block_.block == nullptr) return 0;
    const std::vector<Value>& constants = scan_.files_->constants[block_.file];
    const size_t own = columns.size() - constants.size();
    const size_t rows = InFile(scan_.file(block_.file), [&] {
      if (rows_ == nullptr) rows_ = block_.block->Read(*this);
      return rows_->Read(columns.first(own), capacity);
    });
    for (size_t i = own; i < columns.size(); ++i) {
      if (columns[i] != nullptr) columns[i]->CopyRows(0, constants[i - own].view(), 0, rows);
    }
    scan_.log_->AddProgress(rows == 0 ? block_.bytes : 0, static_cast<int64_t>(rows));
    if (rows == 0) Finish();
    return rows;
  }

 private:
  void Add(Place place, std::string cause) override {
    scan_.KeepError(block_.file, place, cause);
    if (scan_.log_->CountBadRecord() > scan_.files_->request.options.max_bad_records) {
      scan_.GiveUp(block_.number);
    }
  }

  void Finish() {
    rows_.reset();
    block_.block.reset();
    const std::scoped_lock lock(scan_.mutex_);
    scan_.unfinished_.erase(block_.number);
  }

  FileScan& scan_;
  NumberedBlock block_;
  std::unique_ptr<RowPart> rows_;
};

// Reads a block again, only as far as its first bad record.
class FileScan::FirstBadRecord final : private BadRecords {
 public:
  FirstBadRecord(FileScan& scan, const NumberedBlock& block) : scan_(scan), block_(block) {}

  bool Find() {
    constexpr size_t kRowsAtOnce = 1024;
    const std::vector<ColumnWriter*> none(scan_.files_->reader->schema().size());
    const auto rows = block_.block->Read(*this);
    while (!found_ && rows->Read(none, kRowsAtOnce) > 0) {
    }
    return found_;
  }

 private:
  void Add(Place place, std::string cause) override {
    if (!std::exchange(found_, true)) scan_.KeepError(block_.file, place, cause);
  }

  FileScan& scan_;
  const NumberedBlock& block_;
  bool found_ = false;
};

std::unique_ptr<RowPart> FileScan::NextPart() {
  for (; file_index_ < files_->request.files.size(); ++file_index_) {
    if (!selections_[file_index_].is_read) continue;
    auto block = InFile(file(file_index_), [&] { return NextBlockOfFile(); });
    const int64_t bytes = blocks_->bytes_read() - std::exchange(bytes_read_, blocks_->bytes_read());
    if (block != nullptr) {
      const NumberedBlock numbered{block_count_++, file_index_, bytes, std::move(block)};
      const std::scoped_lock lock(mutex_);
      unfinished_.emplace(numbered.number, numbered);
      return std::make_unique<Part>(*this, numbered);
    }
    log_->AddProgress(bytes, 0);
    blocks_.reset();
    group_ = 0;
    bytes_read_ = 0;
  }
  return nullptr;
}

std::shared_ptr<const Block> FileScan::NextBlockOfFile() {
  if (blocks_ == nullptr) blocks_ = open_(file(file_index_));
  const std::vector<bool>& skipped = selections_[file_index_].skipped_groups;
  for (; group_ < skipped.size() && skipped[group_]; ++group_) {
    if (blocks_->Next() == nullptr) return nullptr;
  }
  ++group_;
  return blocks_->Next();
}

void FileScan::KeepError(size_t file_index, Place place, std::string_view cause) {
  const Error at_line = error::Invalid("Line {} (byte {}): {}", place.line, place.byte, cause);
  log_->KeepError(file_index, place, ErrorInFile(file(file_index), at_line));
}

// The error names the first bad record of all, whichever thread is ahead.
void FileScan::GiveUp(size_t block_number) {
  const auto unfinished = [&] {
    const std::scoped_lock lock(mutex_);
    return unfinished_;
  }();
  for (const auto& [number, block] : unfinished) {
    if (number >= block_number || FirstBadRecord(*this, block).Find()) break;
  }
  const Error first = log_->Report().errors.front();
  const int64_t allowed = files_->request.options.max_bad_records;
  if (allowed == 0) throw Error(first);
  throw Error(Reason::kInvalid,
              fmt::format("Encountered too many errors, giving up: maxBadRecords allows {}. {}",
                          allowed, first.message()),
              first.location());
}

}  // namespace

void ScanLog::AddProgress(int64_t bytes, int64_t rows) {
  const std::scoped_lock lock(mutex_);
  totals_.bytes_read += bytes;
  totals_.rows += rows;
}

int64_t ScanLog::CountBadRecord() {
  const std::scoped_lock lock(mutex_);
  return ++totals_.bad_records;
}

void ScanLog::KeepError(size_t file, Place place, Error error) {
  const std::scoped_lock lock(mutex_);
  errors_.emplace(std::pair(file, place.byte), std::move(error));
  if (errors_.size() > kMaxKeptErrors) errors_.erase(std::prev(errors_.end()));
}

ReadReport ScanLog::Report() const {
  const std::scoped_lock lock(mutex_);
  ReadReport report = totals_;
  for (const auto& [place, error] : errors_) report.errors.push_back(error);
  return report;
}

std::unique_ptr<RowScan> ScanFiles(std::shared_ptr<const OpenedFiles> files,
                                   std::vector<FileSelection> selections, FileOpener open,
                                   std::shared_ptr<ScanLog> log) {
  return std::make_unique<FileScan>(std::move(files), std::move(selections), std::move(open),
                                    std::move(log));
}

}  // namespace dremlin::formats

#include "formats/columnar_copies.h"

#include <sys/stat.h>

#include "base/clock.h"
#include "objects/file.h"
#include "types/batch_bytes.h"

namespace dremlin::formats {
namespace {

constexpr size_t kMaxEntries = 20'000;
constexpr size_t kMaxCausesInBlock = 100;

struct CopiedBlock {
  int64_t bytes_read = 0;  // Of the file, through this block.
  size_t rows = 0;
  std::vector<int64_t> column_offsets;  // And the end of the last. Empty until it is written.
  int64_t bad_records = 0;
  std::vector<std::pair<Place, std::string>> first_causes;
};

class ReplayedPart final : public RowPart {
 public:
  ReplayedPart(const objects::File& file, const CopiedBlock& block, BadRecords& bad_records)
      : file_(file), block_(block), rows_left_(block.rows), unread_(block.column_offsets.size()) {
    for (int64_t i = 0; i < block.bad_records; ++i) {
      const auto& [place, cause] = block.first_causes[std::min<size_t>(i, kMaxCausesInBlock - 1)];
      bad_records.Add(place, cause);
    }
  }

  size_t Read(std::span<ColumnWriter* const> columns, size_t capacity) override {
    const size_t rows = std::min(capacity, rows_left_);
    rows_left_ -= rows;
    for (size_t i = 0; rows > 0 && i < columns.size(); ++i) {
      if (columns[i] == nullptr) continue;
      if (unread_[i].empty()) unread_[i] = ReadColumn(i);
      TakeColumnBytes(unread_[i], *columns[i], rows);
    }
    return rows;
  }

 private:
  std::string_view ReadColumn(size_t column) {
    const int64_t start = block_.column_offsets[column];
    const size_t size = block_.column_offsets[column + 1] - start;
    char* bytes = buffers_.emplace_back(std::make_unique_for_overwrite<char[]>(size)).get();
    for (size_t done = 0; done < size;) {
      const size_t count = file_.ReadAt(start + done, {bytes + done, size - done});
      if (count == 0) throw error::Internal("the columnar copy of a file is incomplete");
      done += count;
    }
    return {bytes, size};
  }

  const objects::File& file_;
  const CopiedBlock& block_;
  size_t rows_left_;
  std::vector<std::unique_ptr<char[]>> buffers_;
  std::vector<std::string_view> unread_;
};

class ReplayedBlock final : public Block {
 public:
  ReplayedBlock(std::shared_ptr<const objects::File> file, std::shared_ptr<const CopiedBlock> block)
      : file_(std::move(file)), block_(std::move(block)) {}

  std::unique_ptr<RowPart> Read(BadRecords& bad_records) const override {
    return std::make_unique<ReplayedPart>(*file_, *block_, bad_records);
  }

 private:
  std::shared_ptr<const objects::File> file_;
  std::shared_ptr<const CopiedBlock> block_;
};

using BlockKeeper = std::function<void(CopiedBlock, std::span<const std::string> columns)>;

// Reads all the columns of a block, passes on the wanted ones, and keeps them all at its end.
class RecordedPart final : public RowPart, private BadRecords {
 public:
  RecordedPart(const Block& block, std::span<const Type> types, const BlockKeeper& keep,
               BadRecords& bad_records)
      : types_(types),
        keep_(keep),
        bad_records_(bad_records),
        columns_(types.size()),
        rows_(block.Read(*this)) {}

  size_t Read(std::span<ColumnWriter* const> wanted, size_t capacity) override {
    Batch batch(types_, capacity);
    batch.Finish(rows_->Read(batch.Writers(), capacity));
    for (size_t i = 0; i < wanted.size(); ++i) {
      AppendColumnBytes(columns_[i], batch.columns()[i], batch.rows());
      if (wanted[i] != nullptr) wanted[i]->CopyRows(0, batch.columns()[i], 0, batch.rows());
    }
    copied_.rows += batch.rows();
    if (batch.rows() == 0) keep_(copied_, columns_);
    return batch.rows();
  }

 private:
  void Add(Place place, std::string cause) override {
    ++copied_.bad_records;
    if (copied_.first_causes.size() < kMaxCausesInBlock)
      copied_.first_causes.emplace_back(place, cause);
    bad_records_.Add(place, std::move(cause));
  }

  std::span<const Type> types_;
  const BlockKeeper& keep_;
  BadRecords& bad_records_;
  CopiedBlock copied_;
  std::vector<std::string> columns_;
  std::unique_ptr<RowPart> rows_;
};

class RecordedBlock final : public Block {
 public:
  RecordedBlock(std::shared_ptr<const Block> block, std::vector<Type> types, BlockKeeper keep)
      : block_(std::move(block)), types_(std::move(types)), keep_(std::move(keep)) {}

  std::unique_ptr<RowPart> Read(BadRecords& bad_records) const override {
    return std::make_unique<RecordedPart>(*block_, types_, keep_, bad_records);
  }

 private:
  std::shared_ptr<const Block> block_;
  std::vector<Type> types_;
  BlockKeeper keep_;
};

}  // namespace

// Written by the threads of one scan, in any order, and read only once it is complete.
class ColumnarCopies::Copy {
 public:
  explicit Copy(ColumnarCopies& copies) : copies_(copies), file_(copies.stage_()) {}
  ~Copy() { copies_.bytes_ -= bytes_; }

  size_t AddBlock(int64_t bytes_read) {
    const std::scoped_lock lock(mutex_);
    blocks_.push_back({.bytes_read = bytes_read});
    ++unwritten_;
    return blocks_.size() - 1;
  }

  void EndBlocks() { --unwritten_; }

  // A copy that finds no room is given up, and the query goes on.
  void Write(size_t index, CopiedBlock block, std::span<const std::string> columns) {
    int64_t size = 0;
    for (const std::string& column : columns) size += std::ssize(column);
    const std::scoped_lock lock(mutex_);
    if (has_failed_ || !blocks_[index].column_offsets.empty()) return;
    block.bytes_read = blocks_[index].bytes_read;
    block.column_offsets = {bytes_};
    bytes_ += size;
    try {
      has_failed_ = (copies_.bytes_ += size) > copies_.max_bytes_;
      for (size_t i = 0; !has_failed_ && i < columns.size(); ++i) {
        file_.Append(columns[i]);
        block.column_offsets.push_back(block.column_offsets.back() + std::ssize(columns[i]));
      }
    } catch (const Error&) {
      has_failed_ = true;
    }
    if (has_failed_) return;
    blocks_[index] = std::move(block);
    --unwritten_;
  }

  bool is_complete() const { return unwritten_ == 0; }
  bool has_failed() const { return has_failed_; }
  const std::filesystem::path& path() const { return file_.path(); }
  const std::vector<CopiedBlock>& blocks() const { return blocks_; }

 private:
  ColumnarCopies& copies_;
  std::mutex mutex_;
  objects::StagedFile file_;
  int64_t bytes_ = 0;
  std::vector<CopiedBlock> blocks_;
  std::atomic<size_t> unwritten_ = 1;  // The blocks, and the end of them.
  std::atomic<bool> has_failed_ = false;
};

class ColumnarCopies::Recorder final : public FileBlocks {
 public:
  Recorder(std::unique_ptr<FileBlocks> blocks, std::vector<Type> types, std::shared_ptr<Copy> copy)
      : blocks_(std::move(blocks)), types_(std::move(types)), copy_(std::move(copy)) {}

  std::shared_ptr<const Block> Next() override {
    std::shared_ptr<const Block> block = blocks_->Next();
    if (copy_->has_failed()) return block;
    if (block == nullptr) {
      copy_->EndBlocks();
      return nullptr;
    }
    return std::make_shared<RecordedBlock>(
        std::move(block), types_,
        std::bind_front(&Copy::Write, copy_, copy_->AddBlock(blocks_->bytes_read())));
  }
  int64_t bytes_read() const override { return blocks_->bytes_read(); }

 private:
  std::unique_ptr<FileBlocks> blocks_;
  std::vector<Type> types_;
  std::shared_ptr<Copy> copy_;
};

class ColumnarCopies::Replayer final : public FileBlocks {
 public:
  explicit Replayer(std::shared_ptr<const Copy> copy)
      : copy_(std::move(copy)), file_(std::make_shared<objects::File>(copy_->path())) {}

  std::shared_ptr<const Block> Next() override {
    if (next_ == copy_->blocks().size()) return nullptr;
    const std::shared_ptr<const CopiedBlock> block(copy_, &copy_->blocks()[next_++]);
    return std::make_shared<ReplayedBlock>(file_, block);
  }
  int64_t bytes_read() const override {
    return next_ == 0 ? 0 : copy_->blocks()[next_ - 1].bytes_read;
  }

 private:
  std::shared_ptr<const Copy> copy_;
  std::shared_ptr<const objects::File> file_;
  size_t next_ = 0;
};

std::unique_ptr<FileBlocks> ColumnarCopies::Open(const FormatReader& reader, const SourceFile& file,
                                                 const std::string& reading) {
  const std::optional<std::string> version = VersionOf(file.path);
  if (!version) return reader.Open(file);

  std::unique_lock lock(mutex_);
  if (entries_.size() >= kMaxEntries) entries_.clear();
  Entry& entry = entries_[{file.path, reading}];
  if (entry.version != *version) entry = {.version = *version};
  const int64_t last_read = std::exchange(entry.last_read, ++reads_);
  if (entry.copy != nullptr && entry.copy->is_complete()) {
    return std::make_unique<Replayer>(entry.copy);
  }
  // A scan that ended early left its copy unfinished.
  if (entry.copy.use_count() == 1) {
    entry.is_too_large = entry.copy->has_failed();
    entry.copy.reset();
  }
  std::shared_ptr<Copy> copy;
  std::error_code ignored;
  if (last_read > 0 && entry.copy == nullptr && !entry.is_too_large &&
      MakeRoom(static_cast<int64_t>(file_size(file.path, ignored)), last_read)) {
    copy = entry.copy = std::make_shared<Copy>(*this);
  }
  lock.unlock();
  if (copy == nullptr) return reader.Open(file);
  return std::make_unique<Recorder>(reader.Open(file), TypesOf(reader.schema()), std::move(copy));
}

// Only a copy that is read less often gives way, so that files which do not all fit do not push
// each other out in turn. A copy is mostly under twice the size of its text.
bool ColumnarCopies::MakeRoom(int64_t file_bytes, int64_t unread_since) {
  const auto has_room = [&] { return bytes_ + 2 * file_bytes <= max_bytes_; };
  if (has_room() || 2 * file_bytes > max_bytes_) return has_room();
  std::map<int64_t, Entry*> by_age;
  for (auto& [key, entry] : entries_) {
    if (entry.copy != nullptr && entry.last_read < unread_since) by_age[entry.last_read] = &entry;
  }
  for (const auto& [last_read, entry] : by_age) {
    if (!has_room()) entry->copy.reset();
  }
  return has_room();
}

std::optional<std::string> VersionOf(const std::filesystem::path& path) {
  struct stat status{};
  if (stat(path.c_str(), &status) != 0) return std::nullopt;
  const auto micros = [](timespec time) {
    return time.tv_sec * kMicrosPerSecond + time.tv_nsec / 1000;
  };
  // Some file systems keep only whole seconds, or every other one.
  const int64_t tick = status.st_ctim.tv_nsec == 0 ? 2 * kMicrosPerSecond : 20'000;
  if (std::abs(NowMicros() - micros(status.st_ctim)) < tick) return std::nullopt;
  return fmt::format("{} {} {} {} {}", status.st_dev, status.st_ino, status.st_size,
                     micros(status.st_mtim), micros(status.st_ctim));
}

}  // namespace dremlin::formats

#include "formats/avro/avro_file.h"

#include "base/limits.h"
#include "formats/avro/encoding.h"
#include "formats/avro/schema.h"
#include "formats/byte_stream.h"

namespace dremlin::formats {
namespace {

using avro::ThrowCorrupt;

// Avro's own blocks are small, so a thread takes several.
constexpr size_t kBlockBytes = 2 * limits::kMebibyte;

struct StoredBlock {
  int64_t rows = 0;
  std::string bytes;
};

struct Header {
  avro::Node record;
  Compression codec = Compression::kNone;
};

class AvroPart final : public RowPart {
 public:
  AvroPart(const Header& header, std::span<const StoredBlock> blocks)
      : header_(header), blocks_(blocks) {}

  size_t Read(std::span<ColumnWriter* const> wanted, size_t capacity) override {
    const AllWriters columns(wanted, header_.record.field.fields, capacity);
    size_t row = 0;
    for (; row < capacity && HasRow(); ++row, --rows_left_) {
      avro::DecodeRow(header_.record, rest_, columns.get(), row);
    }
    return row;
  }

 private:
  bool HasRow() {
    for (; rows_left_ == 0; blocks_ = blocks_.subspan(1)) {
      if (!rest_.empty()) ThrowCorrupt("a block is longer than its rows");
      if (blocks_.empty()) return false;
      bytes_ = avro::Decompress(blocks_.front().bytes, header_.codec);
      rest_ = bytes_;
      rows_left_ = blocks_.front().rows;
    }
    return true;
  }

  const Header& header_;
  std::span<const StoredBlock> blocks_;
  std::string bytes_;
  std::string_view rest_;
  int64_t rows_left_ = 0;
};

class AvroBlock final : public Block {
 public:
  AvroBlock(std::shared_ptr<const Header> header, std::vector<StoredBlock> blocks)
      : header_(std::move(header)), blocks_(std::move(blocks)) {}

  std::unique_ptr<RowPart> Read(BadRecords& /*bad_records*/) const override {
    return std::make_unique<AvroPart>(*header_, blocks_);
  }

 private:
  std::shared_ptr<const Header> header_;
  std::vector<StoredBlock> blocks_;
};

class AvroFile final : public TypedFile {
 public:
  AvroFile(const std::filesystem::path& path, const ReadRequest& request)
      : stream_(StoredBytes(path)) {
    if (ReadBytes(*stream_, avro::kMagic.size()) != avro::kMagic) {
      throw error::Invalid("The file is not in Avro format");
    }
    std::map<std::string, std::string> metadata;
    for (int64_t count = ReadLong(); count != 0; count = ReadLong()) {
      if (count < 0) ReadLong();
      for (; count != 0; count += count < 0 ? 1 : -1) {
        const std::string key = ReadExactly(ReadLong());
        std::string value = ReadExactly(ReadLong());
        if (key == "avro.schema" || key == "avro.codec") metadata[key] = std::move(value);
      }
    }
    sync_ = ReadExactly(avro::kSyncBytes);
    header_->record = avro::ParseSchema(metadata["avro.schema"], request);
    if (metadata.contains("avro.codec")) header_->codec = avro::CodecNamed(metadata["avro.codec"]);
  }

  const Schema& schema() const override { return header_->record.field.fields; }
  int64_t bytes_read() const override { return stream_->stored_bytes_read(); }

  std::shared_ptr<const Block> Next() override {
    std::vector<StoredBlock> blocks;
    for (const int64_t start = bytes_read(); std::cmp_less(bytes_read() - start, kBlockBytes);) {
      const std::string first = ReadBytes(*stream_, 1);
      if (first.empty()) break;
      const int64_t rows = ReadLong(first);
      blocks.push_back({rows, ReadExactly(ReadLong())});
      if (rows < 0 || ReadExactly(avro::kSyncBytes) != sync_) ThrowCorrupt("a block has a bad end");
    }
    return blocks.empty() ? nullptr : std::make_shared<AvroBlock>(header_, std::move(blocks));
  }

 private:
  std::string ReadExactly(int64_t size) {
    if (size < 0 || std::cmp_greater(size, limits::kMaxRowBytes)) {
      ThrowCorrupt("a block is larger than 100 MB");
    }
    std::string bytes = ReadBytes(*stream_, size);
    if (std::ssize(bytes) < size) ThrowCorrupt("it ends early");
    return bytes;
  }

  int64_t ReadLong(std::string bytes = {}) {
    constexpr size_t kMaxBytes = 10;
    while (bytes.empty() || ((bytes.back() & 0x80) != 0 && bytes.size() < kMaxBytes)) {
      bytes += ReadExactly(1);
    }
    std::string_view rest = bytes;
    return avro::TakeLong(rest);
  }

  std::unique_ptr<ByteStream> stream_;
  std::shared_ptr<Header> header_ = std::make_shared<Header>();
  std::string sync_;
};

}  // namespace

std::unique_ptr<TypedFile> OpenAvro(const std::filesystem::path& path, const ReadRequest& request) {
  return std::make_unique<AvroFile>(path, request);
}

}  // namespace dremlin::formats

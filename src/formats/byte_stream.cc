#include "formats/byte_stream.h"

#include <isa-l/igzip_lib.h>
#include <unicode/ucnv.h>

#include "base/error.h"

namespace dremlin::formats {
namespace {

constexpr size_t kInputBytes = size_t{128} * 1024;

class FileStream final : public ByteStream {
 public:
  explicit FileStream(const std::filesystem::path& path)
      : file_(std::fopen(path.c_str(), "rbe"), std::fclose) {
    if (file_ == nullptr) throw error::Invalid("Cannot open the file: {}", std::strerror(errno));
  }

  size_t Read(std::span<char> buffer) override {
    const size_t count = std::fread(buffer.data(), 1, buffer.size(), file_.get());
    if (std::ferror(file_.get()) != 0) {
      throw error::Invalid("Cannot read the file: {}", std::strerror(errno));
    }
    position_ += static_cast<int64_t>(count);
    return count;
  }

  int64_t stored_bytes_read() const override { return position_; }

 private:
  std::unique_ptr<std::FILE, int (*)(std::FILE*)> file_;
  int64_t position_ = 0;
};

class MemoryStream final : public ByteStream {
 public:
  MemoryStream(std::string bytes, int64_t stored_bytes)
      : bytes_(std::move(bytes)), stored_bytes_(stored_bytes) {}

  size_t Read(std::span<char> buffer) override {
    const size_t count = bytes_.copy(buffer.data(), buffer.size(), position_);
    position_ += count;
    return count;
  }

  int64_t stored_bytes_read() const override { return stored_bytes_; }

 private:
  std::string bytes_;
  int64_t stored_bytes_;
  size_t position_ = 0;
};

// A stream that converts another.
class FilterStream : public ByteStream {
 public:
  explicit FilterStream(std::unique_ptr<ByteStream> source) : source_(std::move(source)) {}
  int64_t stored_bytes_read() const final { return source_->stored_bytes_read(); }

 protected:
  // Leaves `input_` empty only at the end of the source.
  void Refill() {
    if (input_.empty()) input_ = std::span(buffer_).first(source_->Read(buffer_));
  }

  std::span<char> input_;

 private:
  std::unique_ptr<ByteStream> source_;
  std::vector<char> buffer_ = std::vector<char>(kInputBytes);
};

class GzipStream final : public FilterStream {
 public:
  explicit GzipStream(std::unique_ptr<ByteStream> source) : FilterStream(std::move(source)) {
    isal_inflate_init(&state_);
    state_.crc_flag = ISAL_GZIP;
  }

  size_t Read(std::span<char> buffer) override {
    size_t count = 0;
    while (count < buffer.size()) {
      Refill();
      if (state_.block_state == ISAL_BLOCK_FINISH && !StartNextMember()) break;
      const bool had_input = !input_.empty();
      const size_t inflated = Inflate(buffer.subspan(count));
      if (inflated == 0 && !had_input && state_.block_state != ISAL_BLOCK_FINISH) {
        throw error::Invalid("The gzip data ends early, so the file is incomplete");
      }
      count += inflated;
    }
    return count;
  }

 private:
  // Gzip files may be joined end to end, and padded with zeros.
  bool StartNextMember() {
    for (; !input_.empty() && input_.front() == 0; Refill()) input_ = input_.subspan(1);
    if (input_.empty()) return false;
    isal_inflate_reset(&state_);
    state_.crc_flag = ISAL_GZIP;
    return true;
  }

  size_t Inflate(std::span<char> output) {
    state_.next_in = reinterpret_cast<uint8_t*>(input_.data());
    state_.avail_in = input_.size();
    state_.next_out = reinterpret_cast<uint8_t*>(output.data());
    state_.avail_out = output.size();
    if (isal_inflate(&state_) < 0) throw error::Invalid("The gzip data is corrupt");
    input_ = input_.last(state_.avail_in);
    return output.size() - state_.avail_out;
  }

  inflate_state state_{};
};

class Utf8Stream final : public FilterStream {
 public:
  Utf8Stream(std::unique_ptr<ByteStream> source, const std::string& encoding)
      : FilterStream(std::move(source)), from_(Converter(encoding)), to_(Converter("UTF-8")) {}

  size_t Read(std::span<char> buffer) override {
    char* next = buffer.data();
    char* const end = next + buffer.size();
    while (next != end && !ended_) {
      Refill();
      const bool last = input_.empty();
      const char* const start = last ? "" : input_.data();
      const char* input = start;
      UErrorCode status = U_ZERO_ERROR;
      ucnv_convertEx(to_.getAlias(), from_.getAlias(), &next, end, &input, start + input_.size(),
                     pivot_.data(), &pivot_read_, &pivot_written_, pivot_.data() + pivot_.size(),
                     /*reset=*/false, /*flush=*/last, &status);
      if (U_FAILURE(status) && status != U_BUFFER_OVERFLOW_ERROR) {
        throw error::Invalid("Cannot decode the text: {}", u_errorName(status));
      }
      input_ = input_.subspan(input - start);
      ended_ = last && U_SUCCESS(status);
    }
    return next - buffer.data();
  }

 private:
  static icu::LocalUConverterPointer Converter(const std::string& encoding) {
    UErrorCode status = U_ZERO_ERROR;
    icu::LocalUConverterPointer converter(ucnv_open(encoding.c_str(), &status));
    if (U_FAILURE(status)) throw error::Invalid("Unknown encoding: {}", encoding);
    return converter;
  }

  icu::LocalUConverterPointer from_;
  icu::LocalUConverterPointer to_;
  std::array<UChar, 4096> pivot_{};
  UChar* pivot_read_ = pivot_.data();
  UChar* pivot_written_ = pivot_.data();
  bool ended_ = false;
};

}  // namespace

std::unique_ptr<ByteStream> StoredBytes(const std::filesystem::path& path) {
  return std::make_unique<FileStream>(path);
}

std::unique_ptr<ByteStream> UncompressedBytes(const std::filesystem::path& path) {
  if (!IsGzip(ReadBytes(*StoredBytes(path), 2))) return StoredBytes(path);
  return std::make_unique<GzipStream>(StoredBytes(path));
}

std::unique_ptr<ByteStream> BytesInMemory(std::string bytes, int64_t stored_bytes) {
  return std::make_unique<MemoryStream>(std::move(bytes), stored_bytes);
}

std::unique_ptr<ByteStream> AsUtf8(std::unique_ptr<ByteStream> source,
                                   const std::string& encoding) {
  if (encoding.empty() || ucnv_compareNames(encoding.c_str(), "UTF-8") == 0) return source;
  return std::make_unique<Utf8Stream>(std::move(source), encoding);
}

std::string ReadBytes(ByteStream& stream, size_t count) {
  std::string bytes(count, '\0');
  bytes.resize(stream.Read(bytes));
  return bytes;
}

std::string EncodingOfMark(std::string_view first_bytes) {
  UErrorCode status = U_ZERO_ERROR;
  const char* name = ucnv_detectUnicodeSignature(
      first_bytes.data(), static_cast<int32_t>(first_bytes.size()), nullptr, &status);
  const bool is_wide = name != nullptr && (std::string_view(name).starts_with("UTF-16") ||
                                           std::string_view(name).starts_with("UTF-32"));
  return is_wide ? name : "";
}

}  // namespace dremlin::formats

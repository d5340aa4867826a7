#include "api/http/body.h"

#include <zlib.h>

#include "base/error.h"
#include "objects/file.h"

namespace dremlin::http {
namespace {

constexpr size_t kPieceBytes = size_t{256} * 1024;

class Gunzipper {
 public:
  explicit Gunzipper(Body compressed) : compressed_(std::move(compressed)) {
    constexpr int kGzipWindowBits = 16 + MAX_WBITS;
    inflateInit2(&stream_, kGzipWindowBits);
  }
  Gunzipper(const Gunzipper&) = delete;
  Gunzipper& operator=(const Gunzipper&) = delete;
  ~Gunzipper() { inflateEnd(&stream_); }

  size_t Read(std::span<char> buffer) {
    stream_.next_out = reinterpret_cast<Bytef*>(buffer.data());
    stream_.avail_out = buffer.size();
    while (stream_.avail_out == buffer.size()) {
      if (stream_.avail_in == 0) {
        stream_.next_in = reinterpret_cast<Bytef*>(input_.data());
        stream_.avail_in = compressed_.Read(input_);
        if (stream_.avail_in == 0 && between_members_) break;
      }
      const int result = inflate(&stream_, Z_NO_FLUSH);
      between_members_ = result == Z_STREAM_END;
      if (between_members_) {
        inflateReset(&stream_);
      } else if (result != Z_OK) {
        throw error::Invalid("The body is not valid gzip data: {}",
                             stream_.msg != nullptr ? stream_.msg : "it ends too soon");
      }
    }
    return buffer.size() - stream_.avail_out;
  }

 private:
  Body compressed_;
  z_stream stream_{};
  std::array<char, 1 << 16> input_{};
  bool between_members_ = true;
};

}  // namespace

Body Body::OfFile(const std::filesystem::path& path, int64_t offset, int64_t size) {
  auto read = [file = std::make_shared<objects::File>(path), offset,
               end = offset + size](std::span<char> buffer) mutable {
    const size_t wanted = std::min<size_t>(buffer.size(), end - offset);
    const size_t count = file->ReadAt(offset, buffer.first(wanted));
    if (count == 0 && wanted > 0) throw error::Invalid("A file shrank while it was being read");
    offset += static_cast<int64_t>(count);
    return count;
  };
  return Body(std::move(read), size);
}

Body Body::Gunzipped(Body compressed) {
  auto gunzipper = std::make_shared<Gunzipper>(std::move(compressed));
  return Body([gunzipper](std::span<char> buffer) { return gunzipper->Read(buffer); });
}

size_t Body::Read(std::span<char> buffer) {
  if (reader_) return reader_(buffer);
  const size_t count = text_.copy(buffer.data(), buffer.size(), position_);
  position_ += count;
  return count;
}

void Body::ReadEach(const std::function<void(std::string_view)>& take) {
  if (!reader_) {
    const size_t start = std::exchange(position_, text_.size());
    if (start < text_.size()) take(std::string_view(text_).substr(start));
    return;
  }
  const size_t capacity = size_ < 0 ? kPieceBytes : std::min<size_t>(size_ + 1, kPieceBytes);
  const auto buffer = std::make_unique_for_overwrite<char[]>(capacity);
  while (const size_t count = reader_({buffer.get(), capacity})) take({buffer.get(), count});
}

std::string Body::ReadAll(size_t limit) {
  const auto check = [limit](size_t size) {
    if (size <= limit) return;
    throw error::Of(Reason::kRequestTooLarge, "Request payload size exceeds the limit: {} bytes.",
                    limit);
  };
  check(std::max<int64_t>(size(), 0));
  std::string text;
  ReadEach([&](std::string_view piece) {
    check(text.size() + piece.size());
    text += piece;
  });
  return text;
}

}  // namespace dremlin::http

// The bytes of a file, as they are stored or after decompression and decoding.
#pragma once

#include <filesystem>
#include <memory>
#include <span>
#include <string>

namespace dremlin::formats {

class ByteStream {
 public:
  virtual ~ByteStream() = default;
  // Fills the buffer unless the stream ends first, and returns how many bytes it gave.
  virtual size_t Read(std::span<char> buffer) = 0;
  // How much of the underlying file has been consumed.
  virtual int64_t stored_bytes_read() const = 0;
};

std::unique_ptr<ByteStream> StoredBytes(const std::filesystem::path& path);
// Decompresses the file if it is gzip.
std::unique_ptr<ByteStream> UncompressedBytes(const std::filesystem::path& path);
// Text that was made from a whole file of `stored_bytes`.
std::unique_ptr<ByteStream> BytesInMemory(std::string bytes, int64_t stored_bytes);
// What cannot be converted becomes U+FFFD.
std::unique_ptr<ByteStream> AsUtf8(std::unique_ptr<ByteStream> source, const std::string& encoding);

// Up to `count` more bytes.
std::string ReadBytes(ByteStream& stream, size_t count);

inline bool IsZip(std::string_view first_bytes) { return first_bytes.starts_with("PK\x03\x04"); }
inline bool IsGzip(std::string_view first_bytes) { return first_bytes.starts_with("\x1F\x8B"); }

// The UTF-16 or UTF-32 encoding that a byte order mark names, or nothing.
std::string EncodingOfMark(std::string_view first_bytes);

}  // namespace dremlin::formats

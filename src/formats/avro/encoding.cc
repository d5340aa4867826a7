#include "formats/avro/encoding.h"

#include <snappy.h>
#include <zlib.h>
#include <zstd.h>

#include "base/error.h"
#include "base/limits.h"
#include "base/protobuf_wire.h"

namespace dremlin::formats::avro {
namespace {

constexpr int kRawDeflateWindow = -15;
constexpr size_t kChecksumBytes = 4;

// Makes room for more output, within the size of the largest block.
void Grow(std::string& out, size_t at_least) {
  if (out.size() >= limits::kMaxRowBytes) ThrowCorrupt("a block is larger than 100 MB");
  out.resize(std::min(std::max(out.size() * 2, at_least), limits::kMaxRowBytes));
}

Bytef* Unsigned(const char* bytes) { return reinterpret_cast<Bytef*>(const_cast<char*>(bytes)); }

std::string Checksum(std::string_view bytes) {
  const uLong crc = crc32_z(0, Unsigned(bytes.data()), bytes.size());
  return {static_cast<char>(crc >> 24), static_cast<char>(crc >> 16), static_cast<char>(crc >> 8),
          static_cast<char>(crc)};
}

std::string Deflate(std::string_view block) {
  z_stream stream{.next_in = Unsigned(block.data()), .avail_in = static_cast<uInt>(block.size())};
  if (deflateInit2(&stream, Z_BEST_SPEED, Z_DEFLATED, kRawDeflateWindow, MAX_MEM_LEVEL,
                   Z_DEFAULT_STRATEGY) != Z_OK) {
    throw std::bad_alloc();
  }
  const std::unique_ptr<z_stream, int (*)(z_stream*)> closer(&stream, deflateEnd);
  std::string out(deflateBound(&stream, block.size()), '\0');
  stream.next_out = Unsigned(out.data());
  stream.avail_out = out.size();
  deflate(&stream, Z_FINISH);
  out.resize(stream.total_out);
  return out;
}

std::string Inflate(std::string_view block) {
  z_stream stream{.next_in = Unsigned(block.data()), .avail_in = static_cast<uInt>(block.size())};
  if (inflateInit2(&stream, kRawDeflateWindow) != Z_OK) throw std::bad_alloc();
  const std::unique_ptr<z_stream, int (*)(z_stream*)> closer(&stream, inflateEnd);
  std::string out;
  for (int status = Z_OK; status != Z_STREAM_END;) {
    if (stream.total_out == out.size()) Grow(out, block.size() * 4 + 64);
    stream.next_out = Unsigned(out.data()) + stream.total_out;
    stream.avail_out = out.size() - stream.total_out;
    status = inflate(&stream, Z_NO_FLUSH);
    if (status != Z_OK && status != Z_STREAM_END) ThrowCorrupt("a block is not deflate data");
  }
  out.resize(stream.total_out);
  return out;
}

std::string Unsnap(std::string_view block) {
  const std::string_view data =
      block.substr(0, block.size() - std::min(block.size(), kChecksumBytes));
  size_t size = 0;
  std::string out;
  if (!snappy::GetUncompressedLength(data.data(), data.size(), &size) ||
      size > limits::kMaxRowBytes || !snappy::Uncompress(data.data(), data.size(), &out) ||
      !block.ends_with(Checksum(out))) {
    ThrowCorrupt("a block is not Snappy data");
  }
  return out;
}

std::string Unzstd(std::string_view block) {
  const std::unique_ptr<ZSTD_DCtx, size_t (*)(ZSTD_DCtx*)> context(ZSTD_createDCtx(),
                                                                   ZSTD_freeDCtx);
  ZSTD_inBuffer in{block.data(), block.size(), 0};
  std::string out;
  size_t size = 0;
  for (size_t left = 1; left != 0 || in.pos < in.size;) {
    if (size == out.size()) Grow(out, block.size() * 4 + 64);
    ZSTD_outBuffer buffer{out.data(), out.size(), size};
    left = ZSTD_decompressStream(context.get(), &buffer, &in);
    size = buffer.pos;
    if (ZSTD_isError(left) != 0 || (left != 0 && in.pos == in.size && size < out.size())) {
      ThrowCorrupt("a block is not Zstandard data");
    }
  }
  out.resize(size);
  return out;
}

}  // namespace

void ThrowCorrupt(std::string_view what) {
  throw error::Invalid("The Avro file is corrupt: {}", what);
}

int64_t TakeLong(std::string_view& in) {
  const auto zigzag = protobuf::TakeVarint(in);
  if (!zigzag) ThrowCorrupt("a number is cut short");
  return static_cast<int64_t>((*zigzag >> 1) ^ -(*zigzag & 1));
}

std::string_view TakeFixed(std::string_view& in, int64_t size) {
  if (size < 0 || size > std::ssize(in)) ThrowCorrupt("a value runs past its block");
  const std::string_view bytes = in.substr(0, size);
  in.remove_prefix(size);
  return bytes;
}

void AppendLong(std::string& out, int64_t number) {
  protobuf::AppendVarint(out,
                         static_cast<uint64_t>(number) << 1 ^ static_cast<uint64_t>(number >> 63));
}

void AppendBytes(std::string& out, std::string_view bytes) {
  AppendLong(out, std::ssize(bytes));
  out += bytes;
}

Compression CodecNamed(std::string_view name) {
  using enum Compression;
  for (const Compression codec : {kNone, kDeflate, kSnappy, kZstd}) {
    if (name == CodecName(codec)) return codec;
  }
  throw error::Invalid("The Avro codec must be null, deflate, snappy or zstandard");
}

std::string_view CodecName(Compression codec) {
  if (codec == Compression::kDeflate) return "deflate";
  if (codec == Compression::kSnappy) return "snappy";
  return codec == Compression::kZstd ? "zstandard" : "null";
}

std::string Compress(std::string_view block, Compression codec) {
  if (codec == Compression::kDeflate) return Deflate(block);
  if (codec != Compression::kSnappy) return std::string(block);
  std::string out;
  snappy::Compress(block.data(), block.size(), &out);
  return out + Checksum(block);
}

std::string Decompress(std::string_view block, Compression codec) {
  if (codec == Compression::kDeflate) return Inflate(block);
  if (codec == Compression::kSnappy) return Unsnap(block);
  return codec == Compression::kZstd ? Unzstd(block) : std::string(block);
}

}  // namespace dremlin::formats::avro

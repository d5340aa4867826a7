// Avro's binary encoding of numbers and strings, and the compression of its blocks.
#pragma once

#include <string>
#include <string_view>

#include "formats/options.h"

namespace dremlin::formats::avro {

inline constexpr std::string_view kMagic = "Obj\x01";
inline constexpr size_t kSyncBytes = 16;

[[noreturn]] void ThrowCorrupt(std::string_view what);

// Each Take removes a value from the front of `in`, or throws.
int64_t TakeLong(std::string_view& in);
std::string_view TakeFixed(std::string_view& in, int64_t size);
inline std::string_view TakeBytes(std::string_view& in) {
  const int64_t size = TakeLong(in);
  return TakeFixed(in, size);
}

void AppendLong(std::string& out, int64_t number);
void AppendBytes(std::string& out, std::string_view bytes);

Compression CodecNamed(std::string_view name);
std::string_view CodecName(Compression codec);
std::string Compress(std::string_view block, Compression codec);
std::string Decompress(std::string_view block, Compression codec);

}  // namespace dremlin::formats::avro

#include "objects/object.h"

#include <crc32c/crc32c.h>
#include <openssl/evp.h>

#include "base/encoding.h"
#include "base/error.h"
#include "objects/file.h"

namespace dremlin::objects {

void Preconditions::Check(int64_t generation, int64_t metageneration) const {
  const bool holds = generation_match.value_or(generation) == generation &&
                     metageneration_match.value_or(metageneration) == metageneration &&
                     generation_not_match != generation &&
                     metageneration_not_match != metageneration;
  if (holds) return;
  throw Error(Reason::kConditionNotMet,
              "At least one of the pre-conditions you specified did not hold.");
}

ObjectUri ObjectUri::Parse(std::string_view uri) {
  constexpr std::string_view kScheme = "gs://";
  if (!uri.starts_with(kScheme)) {
    throw error::Invalid("Source URI must be a Google Cloud Storage location: {}", uri);
  }
  const std::string_view rest = uri.substr(kScheme.size());
  const size_t slash = rest.find('/');
  if (slash == 0 || slash == std::string_view::npos || slash + 1 == rest.size()) {
    throw error::Invalid("Invalid path: {}; expected gs://BUCKET/OBJECT", uri);
  }
  return {std::string(rest.substr(0, slash)), std::string(rest.substr(slash + 1))};
}

Checksums ChecksumsOf(const std::filesystem::path& file) {
  const std::unique_ptr<EVP_MD_CTX, void (*)(EVP_MD_CTX*)> md5(EVP_MD_CTX_new(), EVP_MD_CTX_free);
  EVP_DigestInit(md5.get(), EVP_md5());
  uint32_t crc = 0;
  File(file).ReadEach([&](std::string_view piece) {
    EVP_DigestUpdate(md5.get(), piece.data(), piece.size());
    crc = crc32c_extend(crc, reinterpret_cast<const uint8_t*>(piece.data()), piece.size());
  });
  std::string digest(16, '\0');
  EVP_DigestFinal(md5.get(), reinterpret_cast<unsigned char*>(digest.data()), nullptr);
  std::string big_endian_crc;
  for (const int shift : {24, 16, 8, 0}) big_endian_crc += static_cast<char>(crc >> shift);
  return {ToBase64(digest), ToBase64(big_endian_crc)};
}

}  // namespace dremlin::objects

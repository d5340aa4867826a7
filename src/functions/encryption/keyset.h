// A keyset, in the binary and JSON forms of Tink's message google.crypto.tink.Keyset.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "functions/encryption/cipher.h"

namespace dremlin::functions {

struct Key {
  // Tink's enumerations, as far as they matter here.
  static constexpr uint64_t kSymmetric = 1;
  static constexpr uint64_t kEnabled = 1;
  static constexpr uint64_t kTinkPrefix = 1;
  static constexpr uint64_t kNoPrefix = 3;

  // Absent if the key is of another type, or malformed.
  std::optional<Cipher> ToCipher() const;
  // What the ciphertexts of this key begin with.
  std::string Prefix() const;

  std::string type_url;
  std::string value;
  uint64_t material_type = 0;
  uint64_t status = 0;
  uint32_t id = 0;
  uint64_t prefix_type = 0;
};

struct Keyset {
  // These two throw unless the input is a keyset with at least one key.
  static Keyset Prepare(std::string_view bytes);
  static Keyset FromJson(std::string_view text);

  std::string ToBytes() const;
  std::string ToJson() const;

  // Adds an enabled key, and returns its id, which is random.
  uint32_t Add(const Cipher& cipher, uint64_t prefix_type);

  uint32_t primary_key_id = 0;
  std::vector<Key> keys;
};

}  // namespace dremlin::functions

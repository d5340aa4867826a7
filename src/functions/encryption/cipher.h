// The AES modes that keys are for, with ciphertexts laid out as Tink lays them out.
#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace dremlin::functions {

enum class CipherMode {
  kGcm,  // A 12-byte nonce, the text, a 16-byte tag.
  kSiv,  // A 16-byte synthetic IV, the text.
  kCbc,  // A 16-byte IV, the padded text. It only decrypts, and ignores additional data.
};

struct Cipher {
  bool HasValidKeySize() const;

  // These two need a key of valid size.
  void AppendEncrypted(std::string& out, std::string_view plaintext,
                       std::string_view additional_data) const;
  // Absent if the key or the additional data is not the one that encrypted it.
  std::optional<std::string> Decrypt(std::string_view ciphertext,
                                     std::string_view additional_data) const;

  CipherMode mode;
  std::string key;
};

}  // namespace dremlin::functions

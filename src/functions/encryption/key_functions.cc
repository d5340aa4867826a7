#include "base/ids.h"
#include "functions/encryption/declare.h"
#include "functions/encryption/keyset.h"

namespace dremlin::functions {
namespace {

using std::string_view;

Cipher NewCipher(string_view key_type) {
  if (key_type == "AEAD_AES_GCM_256") return {CipherMode::kGcm, RandomBytes(32)};
  if (key_type == "DETERMINISTIC_AEAD_AES_SIV_CMAC_256") return {CipherMode::kSiv, RandomBytes(64)};
  throw error::InvalidQuery(
      "Invalid key type '{}'; expected AEAD_AES_GCM_256 or DETERMINISTIC_AEAD_AES_SIV_CMAC_256",
      key_type);
}

std::string RotateKeyset(const Keyset& keyset, string_view key_type) {
  const Cipher cipher = NewCipher(key_type);
  for (const Key& key : keyset.keys) {
    const std::optional<Cipher> old = key.ToCipher();
    if (old && (old->mode == CipherMode::kSiv) != (cipher.mode == CipherMode::kSiv)) {
      throw error::InvalidQuery("The key type {} does not match the keys of the keyset", key_type);
    }
  }
  Keyset rotated = keyset;
  rotated.primary_key_id = rotated.Add(cipher, Key::kTinkPrefix);
  return rotated.ToBytes();
}

std::string NewKeyset(string_view key_type) { return RotateKeyset({}, key_type); }

std::string AddKeyFromRawBytes(const Keyset& keyset, string_view key_type, string_view raw_key) {
  const bool is_gcm = key_type == "AES_GCM";
  if (!is_gcm && key_type != "AES_CBC_PKCS") {
    throw error::InvalidQuery("Invalid key type '{}'; expected AES_GCM or AES_CBC_PKCS", key_type);
  }
  const Cipher cipher{is_gcm ? CipherMode::kGcm : CipherMode::kCbc, std::string(raw_key)};
  if (!cipher.HasValidKeySize()) {
    throw error::InvalidQuery("Unsupported key size: {} bytes; expected {} or 32 bytes",
                              raw_key.size(), is_gcm ? "16" : "16, 24");
  }
  Keyset extended = keyset;
  extended.Add(cipher, Key::kNoPrefix);
  return extended.ToBytes();
}

int64_t KeysetLength(const Keyset& keyset) { return std::ssize(keyset.keys); }

std::string KeysetToJson(const Keyset& keyset) { return keyset.ToJson(); }

std::string KeysetFromJson(string_view text) { return Keyset::FromJson(text).ToBytes(); }

}  // namespace

void DeclareKeyFunctions(Library& library) {
  const Parameter key_type = Arg(kString).Constant();
  library.Scalar("KEYS.NEW_KEYSET", "A keyset with one new key.")
      .Traits(kVolatile)
      .Signature(kBytes, {key_type})
      .Kernel<NewKeyset>();
  library.Scalar("KEYS.ROTATE_KEYSET", "The keyset with a new primary key added.")
      .Traits(kVolatile)
      .Signature(kBytes, {kBytes, key_type})
      .Kernel<RotateKeyset>();
  library.Scalar("KEYS.ADD_KEY_FROM_RAW_BYTES", "The keyset with a given AES key added.")
      .Traits(kVolatile)
      .Signature(kBytes, {kBytes, key_type, kBytes})
      .Kernel<AddKeyFromRawBytes>();
  library.Scalar("KEYS.KEYSET_LENGTH", "The number of keys in a keyset.")
      .Signature(kInt64, {kBytes})
      .Kernel<KeysetLength>();
  library.Scalar("KEYS.KEYSET_TO_JSON", "A keyset in Tink's JSON form.")
      .Signature(kString, {kBytes})
      .Kernel<KeysetToJson>();
  library.Scalar("KEYS.KEYSET_FROM_JSON", "Reads a keyset from Tink's JSON form.")
      .Signature(kBytes, {kString})
      .Kernel<KeysetFromJson>();
}

}  // namespace dremlin::functions

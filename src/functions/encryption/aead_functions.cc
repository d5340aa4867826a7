#include "base/encoding.h"
#include "functions/encryption/declare.h"
#include "functions/encryption/keyset.h"

namespace dremlin::functions {
namespace {

using std::string_view;

// The enabled keys of a keyset, ready for use.
struct Ciphers {
  struct Entry {
    std::string prefix;
    Cipher cipher;
    bool is_primary;
  };

  static Ciphers Prepare(string_view bytes) {
    const Keyset keyset = Keyset::Prepare(bytes);
    Ciphers ciphers;
    for (const Key& key : keyset.keys) {
      if (key.status != Key::kEnabled) continue;
      const std::optional<Cipher> cipher = key.ToCipher();
      if (!cipher) throw error::InvalidQuery("Invalid keyset: key {} is not an AES key", key.id);
      ciphers.entries.push_back({key.Prefix(), *cipher, key.id == keyset.primary_key_id});
    }
    // CBC cannot tell a wrong key for sure, so it is tried last.
    std::ranges::stable_partition(
        ciphers.entries, [](const Entry& entry) { return entry.cipher.mode != CipherMode::kCbc; });
    return ciphers;
  }

  std::vector<Entry> entries;
};

template <CipherMode kMode>
Checked<std::string> Encrypt(const Ciphers& ciphers, string_view plaintext,
                             string_view additional_data) {
  const auto primary = std::ranges::find(ciphers.entries, true, &Ciphers::Entry::is_primary);
  if (primary == ciphers.entries.end() || primary->cipher.mode != kMode) {
    return error::InvalidQuery(
        "Failed to encrypt: the primary key must be enabled and of type {}",
        kMode == CipherMode::kSiv ? "DETERMINISTIC_AEAD_AES_SIV_CMAC_256" : "AEAD_AES_GCM_256");
  }
  std::string ciphertext = primary->prefix;
  primary->cipher.AppendEncrypted(ciphertext, plaintext, additional_data);
  return ciphertext;
}

template <CipherMode kMode, TypeKind kResult>
Checked<std::string> Decrypt(const Ciphers& ciphers, string_view ciphertext,
                             string_view additional_data) {
  for (const Ciphers::Entry& entry : ciphers.entries) {
    const bool suits = (entry.cipher.mode == CipherMode::kSiv) == (kMode == CipherMode::kSiv);
    if (!suits || !ciphertext.starts_with(entry.prefix)) continue;
    auto plaintext = entry.cipher.Decrypt(ciphertext.substr(entry.prefix.size()), additional_data);
    if (!plaintext) continue;
    if (kResult == kString && !IsValidUtf8(*plaintext)) {
      return error::InvalidQuery("The decrypted value is not valid UTF-8; decrypt it as BYTES");
    }
    return std::move(*plaintext);
  }
  return error::InvalidQuery(
      "Failed to decrypt ciphertext: no key of the keyset fits it and its additional data");
}

template <CipherMode kMode>
void DeclareScheme(Library& library, const std::string& prefix, Function& encrypt) {
  encrypt.Signature(kBytes, {kBytes, kString, kString})
      .Signature(kBytes, {kBytes, kBytes, kBytes})
      .Kernel<Encrypt<kMode>>();
  library.Scalar(prefix + "DECRYPT_BYTES", fmt::format("Undoes {}.", encrypt.name()))
      .Signature(kBytes, {kBytes, kBytes, kBytes})
      .Kernel<Decrypt<kMode, kBytes>>();
  library.Scalar(prefix + "DECRYPT_STRING", fmt::format("Undoes {} of a STRING.", encrypt.name()))
      .Traits(kKeepsCollation)
      .Signature(kString, {kBytes, kBytes, kString})
      .Kernel<Decrypt<kMode, kString>>();
}

}  // namespace

void DeclareAeadFunctions(Library& library) {
  DeclareScheme<CipherMode::kGcm>(
      library, "AEAD.",
      library.Scalar("AEAD.ENCRYPT", "Encrypts with the keyset's primary key, by AES-GCM.")
          .Traits(kVolatile));
  DeclareScheme<CipherMode::kSiv>(
      library, "DETERMINISTIC_",
      library.Scalar("DETERMINISTIC_ENCRYPT", "Encrypts by AES-SIV, so equal values stay equal."));
}

}  // namespace dremlin::functions

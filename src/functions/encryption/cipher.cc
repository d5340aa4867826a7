#include "functions/encryption/cipher.h"

#include <openssl/evp.h>

#include <memory>

#include "base/error.h"
#include "base/ids.h"

namespace dremlin::functions {
namespace {

using std::string_view;

constexpr size_t kNonceBytes = 12;
constexpr size_t kBlockBytes = 16;

// To OpenSSL a null input means the end, so empty text needs an address too.
const unsigned char* Address(string_view bytes) {
  return reinterpret_cast<const unsigned char*>(bytes.empty() ? "" : bytes.data());
}

const EVP_CIPHER* AlgorithmOf(const Cipher& cipher) {
  static const EVP_CIPHER* const kSiv = EVP_CIPHER_fetch(nullptr, "AES-256-SIV", nullptr);
  const size_t size = cipher.key.size();
  switch (cipher.mode) {
    case CipherMode::kGcm:
      return size == 16 ? EVP_aes_128_gcm() : size == 32 ? EVP_aes_256_gcm() : nullptr;
    case CipherMode::kSiv:
      return size == 64 ? kSiv : nullptr;
    case CipherMode::kCbc:
      if (size == 24) return EVP_aes_192_cbc();
      return size == 16 ? EVP_aes_128_cbc() : size == 32 ? EVP_aes_256_cbc() : nullptr;
  }
  return nullptr;
}

// One encryption or decryption.
class Operation {
 public:
  enum Direction { kDecrypt = 0, kEncrypt = 1 };

  Operation(const Cipher& cipher, string_view iv, Direction direction) {
    Require(EVP_CipherInit_ex2(context_.get(), AlgorithmOf(cipher), Address(cipher.key),
                               iv.empty() ? nullptr : Address(iv), direction, nullptr));
  }

  void Authenticate(string_view additional_data) {
    int size = 0;
    Require(EVP_CipherUpdate(context_.get(), nullptr, &size, Address(additional_data),
                             static_cast<int>(additional_data.size())));
  }

  void ExpectTag(string_view tag) {
    std::string copy(tag);
    Require(EVP_CIPHER_CTX_ctrl(context_.get(), EVP_CTRL_AEAD_SET_TAG, kBlockBytes, copy.data()));
  }

  std::optional<std::string> Transform(string_view input) {
    std::string output(input.size() + kBlockBytes, '\0');
    auto* const target = reinterpret_cast<unsigned char*>(output.data());
    int size = 0;
    int final_size = 0;
    if (EVP_CipherUpdate(context_.get(), target, &size, Address(input),
                         static_cast<int>(input.size())) != 1 ||
        EVP_CipherFinal_ex(context_.get(), target + size, &final_size) != 1) {
      return std::nullopt;
    }
    output.resize(size + final_size);
    return output;
  }

  std::string Tag() {
    std::string tag(kBlockBytes, '\0');
    Require(EVP_CIPHER_CTX_ctrl(context_.get(), EVP_CTRL_AEAD_GET_TAG, kBlockBytes, tag.data()));
    return tag;
  }

  static void Require(int status) {
    if (status != 1) throw error::Internal("OpenSSL could not run a cipher");
  }

 private:
  std::unique_ptr<EVP_CIPHER_CTX, decltype(&EVP_CIPHER_CTX_free)> context_{EVP_CIPHER_CTX_new(),
                                                                           EVP_CIPHER_CTX_free};
};

}  // namespace

bool Cipher::HasValidKeySize() const { return AlgorithmOf(*this) != nullptr; }

void Cipher::AppendEncrypted(std::string& out, string_view plaintext,
                             string_view additional_data) const {
  const std::string nonce = mode == CipherMode::kGcm ? RandomBytes(kNonceBytes) : "";
  Operation operation(*this, nonce, Operation::kEncrypt);
  operation.Authenticate(additional_data);
  const std::optional<std::string> text = operation.Transform(plaintext);
  Operation::Require(text ? 1 : 0);
  if (mode == CipherMode::kGcm) {
    out.append(nonce).append(*text).append(operation.Tag());
  } else {
    out.append(operation.Tag()).append(*text);
  }
}

std::optional<std::string> Cipher::Decrypt(string_view ciphertext,
                                           string_view additional_data) const {
  const size_t head_size = mode == CipherMode::kGcm ? kNonceBytes : kBlockBytes;
  const size_t tail_size = mode == CipherMode::kGcm ? kBlockBytes : 0;
  if (ciphertext.size() < head_size + tail_size) return std::nullopt;
  const string_view head = ciphertext.substr(0, head_size);
  const string_view tail = ciphertext.substr(ciphertext.size() - tail_size);

  Operation operation(*this, mode == CipherMode::kSiv ? "" : head, Operation::kDecrypt);
  if (mode != CipherMode::kCbc) {
    operation.ExpectTag(mode == CipherMode::kSiv ? head : tail);
    operation.Authenticate(additional_data);
  }
  return operation.Transform(
      ciphertext.substr(head_size, ciphertext.size() - head_size - tail_size));
}

}  // namespace dremlin::functions

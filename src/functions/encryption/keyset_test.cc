#include "functions/encryption/keyset.h"

#include <gtest/gtest.h>
#include <rapidcheck/gtest.h>

namespace dremlin::functions {
namespace {

Cipher AnyCipher() {
  const bool is_gcm = *rc::gen::arbitrary<bool>();
  return {is_gcm ? CipherMode::kGcm : CipherMode::kSiv,
          *rc::gen::container<std::string>(is_gcm ? 32 : 64, rc::gen::arbitrary<char>())};
}

RC_GTEST_PROP(Cipher, DecryptsOnlyWhatIsUnchanged,
              (const std::string& text, const std::string& context)) {
  const Cipher cipher = AnyCipher();
  std::string ciphertext;
  cipher.AppendEncrypted(ciphertext, text, context);
  RC_ASSERT(cipher.Decrypt(ciphertext, context).value_or(text + "?") == text);
  RC_ASSERT(!cipher.Decrypt(ciphertext, context + "x").has_value());
  ciphertext[*rc::gen::inRange<size_t>(0, ciphertext.size())] ^= 1;
  RC_ASSERT(!cipher.Decrypt(ciphertext, context).has_value());
}

RC_GTEST_PROP(Keyset, SurvivesBothOfItsForms, ()) {
  const Cipher cipher = AnyCipher();
  Keyset keyset;
  keyset.Add(AnyCipher(), Key::kNoPrefix);
  keyset.primary_key_id = keyset.Add(cipher, Key::kTinkPrefix);
  const Keyset read = Keyset::FromJson(Keyset::Prepare(keyset.ToBytes()).ToJson());
  RC_ASSERT(read.ToBytes() == keyset.ToBytes());
  RC_ASSERT(read.keys[1].ToCipher()->key == cipher.key);
}

}  // namespace
}  // namespace dremlin::functions

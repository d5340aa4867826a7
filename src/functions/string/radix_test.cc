#include "functions/string/radix.h"

#include <gtest/gtest.h>
#include <rapidcheck/gtest.h>

namespace dremlin::functions {
namespace {

RC_GTEST_PROP(Radix, DigitsDecodeToTheSameBytes, (const std::string& bytes)) {
  for (const int bits : {1, 3, 4}) {
    std::string digits;
    std::string decoded;
    AppendDigits(digits, bytes, bits);
    RC_ASSERT(AppendFromDigits(decoded, digits, bits));
    RC_ASSERT(decoded == bytes);
  }
}

RC_GTEST_PROP(Radix, Base32DecodesToTheSameBytes, (const std::string& bytes)) {
  std::string text;
  std::string decoded;
  AppendBase32(text, bytes);
  RC_ASSERT(text.size() == (bytes.size() + 4) / 5 * 8);
  RC_ASSERT(AppendFromBase32(decoded, text));
  RC_ASSERT(decoded == bytes);
}

}  // namespace
}  // namespace dremlin::functions

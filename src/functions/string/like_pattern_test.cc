#include "functions/string/like_pattern.h"

#include <gtest/gtest.h>
#include <rapidcheck/gtest.h>

#include "base/ascii.h"
#include "functions/string/regexp.h"

namespace dremlin::functions {
namespace {

std::string TextOf(const std::vector<std::string>& alphabet) {
  std::string text;
  for (int left = *rc::gen::resize(100, rc::gen::inRange(0, 7)); left > 0; --left) {
    text += *rc::gen::elementOf(alphabet);
  }
  return text;
}

bool MatchesAsRegexp(const std::string& text, const std::string& pattern, TypeKind type) {
  std::string regexp = "^";
  for (const char c : pattern) regexp += c == '%' ? ".*" : std::string(1, c == '_' ? '.' : c);
  return Regexp(regexp + "$", type).IsFoundIn(text);
}

RC_GTEST_PROP(LikePattern, AgreesWithARegularExpression, ()) {
  for (int round = 0; round < 20; ++round) {
    const std::string text = TextOf({"a", "b", "é"});
    const std::string pattern = TextOf({"a", "b", "é", "_", "%", "%"});
    const bool expected = MatchesAsRegexp(text, pattern, kString);
    RC_ASSERT(LikePattern<PlainText<Characters>>::Prepare(pattern).Matches(text) == expected);
    RC_ASSERT(LikePattern<CollatedText>::Prepare(pattern).Matches(ToUpper(text)) == expected);
    RC_ASSERT(LikePattern<PlainText<Bytes>>::Prepare(pattern).Matches(text) ==
              MatchesAsRegexp(text, pattern, kBytes));
  }
}

RC_GTEST_PROP(LikePattern, WithoutWildcardsIsCollatedEquality, ()) {
  const std::vector<std::string> alphabet = {"e", "E", "é", "e\u0301", "\u2060", "\x01"};
  for (int round = 0; round < 20; ++round) {
    const std::string text = TextOf(alphabet);
    const std::string pattern = TextOf(alphabet);
    std::string text_key;
    std::string pattern_key;
    AppendCollationKey(text_key, text);
    AppendCollationKey(pattern_key, pattern);
    RC_ASSERT(LikePattern<CollatedText>::Prepare(pattern).Matches(text) ==
              (text_key == pattern_key));
  }
}

}  // namespace
}  // namespace dremlin::functions

// Breaks text into tokens, as LOG_ANALYZER, PATTERN_ANALYZER and NO_OP_ANALYZER do.
#pragma once

#include <array>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "functions/parameter.h"
#include "functions/string/regexp.h"

namespace dremlin::functions {

class TextAnalyzer {
 public:
  // `options` is a JSON object, or empty. Throws if either argument is not valid.
  TextAnalyzer(std::string_view name, std::string_view options);

  // The arguments `analyzer` and `analyzer_options`.
  static Parameter NameParameter();
  static Parameter OptionsParameter();

  bool is_no_op() const { return kind_ == Kind::kNoOp; }
  bool is_log() const { return kind_ == Kind::kLog; }

  // Replaces `tokens`.
  void Tokenize(std::string_view text, std::vector<std::string>& tokens) const;
  // Whether `part` occurs as it is, with a delimiter or an end of the text on each side.
  bool ContainsDelimited(std::string_view text, std::string_view part) const;

  // Changes a token, or returns false to drop it.
  using Filter = std::function<bool(std::string&)>;

 private:
  enum class Kind { kLog, kPattern, kNoOp };

  void ReadOptions(std::string_view options);
  void SetDelimiters(const std::vector<std::string>& delimiters);
  size_t DelimiterLengthAtStart(std::string_view text) const;
  bool EndsWithDelimiter(std::string_view text) const;
  void AddToken(std::string_view token, std::vector<std::string>& tokens) const;

  Kind kind_ = Kind::kLog;
  std::array<std::vector<std::string>, 128> delimiters_;  // By first character, the longest first.
  std::optional<Regexp> pattern_;
  std::vector<Filter> filters_;
};

// The T made from these texts. Each thread keeps the last, as they are constants of the query.
template <typename T, typename... Texts>
const T& PreparedFrom(Texts... texts) {
  thread_local std::array<std::string, sizeof...(Texts)> sources;
  thread_local std::optional<T> prepared;
  if (!prepared || !std::ranges::equal(sources, std::array{texts...})) {
    prepared.emplace(texts...);
    sources = {std::string(texts)...};
  }
  return *prepared;
}

}  // namespace dremlin::functions

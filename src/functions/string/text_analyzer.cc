#include "functions/string/text_analyzer.h"

#include <nlohmann/json.hpp>
#include <set>

#include "base/ascii.h"
#include "base/error.h"
#include "functions/string/unicode.h"
#include "functions/string/units.h"
#include "types/json_text.h"

namespace dremlin::functions {
namespace {

using nlohmann::json;
using std::string_view;
using Filter = TextAnalyzer::Filter;

constexpr size_t kMaxDelimiterLength = 16;

std::vector<std::string> DefaultDelimiters() {
  std::vector<std::string> delimiters = {
      "%21", "%26", "%2526", "%3B", "%3b", "%7C", "%7c", "%20", "%2B", "%2b", "%3D", "%3d", "%2520",
      "%5D", "%5d", "%5B",   "%5b", "%3A", "%3a", "%0A", "%0a", "%2C", "%2c", "%28", "%29"};
  for (const char c : string_view("[]<>(){}|!;,'\"*&?+/:=@.-$%\\_\n\r \t")) {
    delimiters.emplace_back(1, c);
  }
  return delimiters;
}

Error InvalidOptions(string_view cause) {
  return error::InvalidQuery("Invalid analyzer_options: {}", cause);
}

std::vector<std::string> StringsOf(const json& list, string_view name) {
  if (!list.is_array() || list.empty() || !std::ranges::all_of(list, &json::is_string)) {
    throw InvalidOptions(fmt::format("{} must be an array of at least one string", name));
  }
  return list.get<std::vector<std::string>>();
}

template <typename Append, typename... Options>
Filter Mapping(Append append, Options... options) {
  return [=](std::string& token) {
    append(token, std::exchange(token, {}), options...);
    return true;
  };
}

Filter NormalizerFilter(const json& settings) {
  const json mode = settings.is_object() ? settings.value("mode", json()) : json();
  if (mode == "NONE") return [](std::string& /*token*/) { return true; };
  if (mode == "LOWER") return Mapping(AppendAsciiLower);
  if (mode == "UNICODE_LOWER") return Mapping(AppendLower);
  if (mode != "ICU_NORMALIZE") {
    throw InvalidOptions("the mode of a normalizer is NONE, LOWER, UNICODE_LOWER or ICU_NORMALIZE");
  }
  const json form = settings.value("icu_normalize_mode", json("NFKC"));
  const json folds = settings.value("icu_case_folding", json(true));
  if (!form.is_string() || !folds.is_boolean()) {
    throw InvalidOptions("icu_normalize_mode is a string and icu_case_folding a boolean");
  }
  return Mapping(folds.get<bool>() ? AppendNormalizedAndFolded : AppendNormalized,
                 NormalFormNamed(form.get<std::string>()));
}

Filter FilterOf(const json& filter) {
  if (filter.size() == 1 && filter.contains("normalizer")) {
    return NormalizerFilter(filter["normalizer"]);
  }
  if (filter.size() == 1 && filter.contains("stop_words")) {
    const std::vector<std::string> list = StringsOf(filter["stop_words"], "stop_words");
    return [words = std::set(list.begin(), list.end())](std::string& token) {
      return !words.contains(token);
    };
  }
  throw InvalidOptions("a token filter is an object with either normalizer or stop_words");
}

}  // namespace

Parameter TextAnalyzer::NameParameter() {
  return Arg(kString).NamedOnly("analyzer").Constant().Default(Value::String("LOG_ANALYZER"));
}

Parameter TextAnalyzer::OptionsParameter() {
  return Arg(kString).NamedOnly("analyzer_options").Constant().Default(Value::String(""));
}

TextAnalyzer::TextAnalyzer(string_view name, string_view options) {
  if (EqualsIgnoreCase(name, "LOG_ANALYZER")) {
    SetDelimiters(DefaultDelimiters());
  } else if (EqualsIgnoreCase(name, "PATTERN_ANALYZER")) {
    kind_ = Kind::kPattern;
    pattern_.emplace(R"(\b\w{2,}\b)", kString);
  } else if (EqualsIgnoreCase(name, "NO_OP_ANALYZER")) {
    kind_ = Kind::kNoOp;
  } else {
    throw error::InvalidQuery(
        "Invalid analyzer {}; expected LOG_ANALYZER, PATTERN_ANALYZER or NO_OP_ANALYZER", name);
  }
  filters_ = {Mapping(AppendAsciiLower)};
  if (!options.empty()) ReadOptions(options);
}

void TextAnalyzer::ReadOptions(string_view options) {
  const Checked<std::string> canonical = CanonicalJson(options);
  if (!canonical || !canonical->starts_with('{')) throw InvalidOptions("expected a JSON object");
  const json object = json::parse(*canonical);
  for (const auto& [key, value] : object.items()) {
    if (key == "delimiters" && kind_ == Kind::kLog) {
      SetDelimiters(StringsOf(value, key));
    } else if (key == "patterns" && kind_ == Kind::kPattern) {
      if (value.size() > 1) throw InvalidOptions("patterns must hold one expression");
      pattern_.emplace(StringsOf(value, key)[0], kString);
    } else if (key == "token_filters" && kind_ != Kind::kNoOp) {
      if (!value.is_array()) throw InvalidOptions("token_filters must be an array");
      if (!value.empty()) filters_.clear();
      for (const json& filter : value) filters_.push_back(FilterOf(filter));
    } else {
      throw InvalidOptions(fmt::format("this analyzer has no option {}", key));
    }
  }
}

void TextAnalyzer::SetDelimiters(const std::vector<std::string>& delimiters) {
  delimiters_.fill({});
  for (const std::string& delimiter : delimiters) {
    if (delimiter.empty() || delimiter.size() > kMaxDelimiterLength || !IsAscii(delimiter)) {
      throw InvalidOptions(
          fmt::format("a delimiter is 1 to {} ASCII characters", kMaxDelimiterLength));
    }
    delimiters_[delimiter[0]].push_back(delimiter);
  }
  for (auto& group : delimiters_) std::ranges::sort(group, std::greater());
}

size_t TextAnalyzer::DelimiterLengthAtStart(string_view text) const {
  const auto first = static_cast<unsigned char>(text[0]);
  if (first >= delimiters_.size()) return 0;
  for (const std::string& delimiter : delimiters_[first]) {
    if (text.starts_with(delimiter)) return delimiter.size();
  }
  return 0;
}

bool TextAnalyzer::EndsWithDelimiter(string_view text) const {
  for (size_t length = 1; length <= std::min(text.size(), kMaxDelimiterLength); ++length) {
    if (DelimiterLengthAtStart(Bytes::Last(text, length)) == length) return true;
  }
  return false;
}

void TextAnalyzer::AddToken(string_view token, std::vector<std::string>& tokens) const {
  if (token.empty()) return;
  std::string& added = tokens.emplace_back(token);
  if (!std::ranges::all_of(filters_, [&](const Filter& filter) { return filter(added); })) {
    tokens.pop_back();
  }
}

void TextAnalyzer::Tokenize(string_view text, std::vector<std::string>& tokens) const {
  tokens.clear();
  if (kind_ == Kind::kNoOp) {
    tokens.emplace_back(text);
  } else if (kind_ == Kind::kPattern) {
    Regexp::Extractor extractor(*pattern_, text);
    while (extractor.Next()) AddToken(extractor.extracted().value_or(""), tokens);
  } else {
    size_t begin = 0;
    for (size_t at = 0; at < text.size();) {
      const size_t length = DelimiterLengthAtStart(text.substr(at));
      if (length > 0) AddToken(text.substr(begin, at - begin), tokens);
      at += std::max<size_t>(length, 1);
      if (length > 0) begin = at;
    }
    AddToken(text.substr(begin), tokens);
  }
}

bool TextAnalyzer::ContainsDelimited(string_view text, string_view part) const {
  for (size_t at = text.find(part); at != string_view::npos; at = text.find(part, at + 1)) {
    const string_view after = text.substr(at + part.size());
    if ((at == 0 || EndsWithDelimiter(text.substr(0, at))) &&
        (after.empty() || DelimiterLengthAtStart(after) > 0)) {
      return true;
    }
  }
  return false;
}

}  // namespace dremlin::functions

#include "functions/json/path.h"

#include <re2/re2.h>

#include <charconv>

#include "base/error.h"

namespace dremlin::functions::json {
namespace {

struct Patterns {
  RE2 plain_key{R"(\.([\pL\pN_\-:\s]+))"};
  RE2 double_quoted_key{R"re(\."((?:\\"|[^"])*)")re"};
  RE2 single_quoted_key{R"(\[\s*'((?:\\'|[^'])*)'\s*\])"};
  RE2 index{R"(\[\s*(\d+)\s*\])"};
  RE2 bracketed_key{R"(\[\s*([\pL\pN_]+)\s*\])"};
  RE2 lax{R"((?i)\s*lax\s+)"};
  RE2 lax_recursive{R"((?i)\s*(?:lax\s+recursive|recursive\s+lax)\s+)"};
  RE2 unsupported_operator{R"((\*|\.\.|@))"};
};

const Patterns& Syntax() {
  static const Patterns kPatterns;
  return kPatterns;
}

Mode ReadMode(std::string_view& text) {
  if (RE2::Consume(&text, Syntax().lax_recursive)) return Mode::kLaxRecursive;
  return RE2::Consume(&text, Syntax().lax) ? Mode::kLax : Mode::kStrict;
}

std::optional<size_t> AsIndex(std::string_view token) {
  if (token.empty() || !std::ranges::all_of(token, IsDigit)) return std::nullopt;
  size_t index = std::numeric_limits<size_t>::max();
  std::from_chars(token.data(), token.data() + token.size(), index);
  return index;
}

std::optional<std::string> ReadKey(std::string_view& text, Dialect dialect, bool is_typed) {
  std::string key;
  if (RE2::Consume(&text, Syntax().plain_key, &key)) return key;
  if (!is_typed && RE2::Consume(&text, Syntax().bracketed_key, &key)) return key;
  const bool is_legacy = dialect == Dialect::kLegacy;
  if (!RE2::Consume(&text, is_legacy ? Syntax().single_quoted_key : Syntax().double_quoted_key,
                    &key)) {
    return std::nullopt;
  }
  const std::string_view escaped_quote = is_legacy ? "\\'" : "\\\"";
  for (size_t at = 0; (at = key.find(escaped_quote, at)) != std::string::npos;) key.erase(at++, 1);
  return key;
}

Error InvalidToken(std::string_view rest) {
  std::string found;
  if (RE2::PartialMatch(rest, Syntax().unsupported_operator, &found)) {
    return error::InvalidQuery("Unsupported operator in JSONPath: {}", found);
  }
  return error::InvalidQuery("Invalid token in JSONPath at: {}", rest);
}

}  // namespace

Path::Path(std::string_view text, Dialect dialect) {
  if (dialect == Dialect::kWithModes) mode_ = ReadMode(text);
  if (!text.starts_with('$')) throw error::InvalidQuery("JSONPath must start with '$'");
  text.remove_prefix(1);
  const bool is_typed = dialect == Dialect::kMutator || mode_ != Mode::kStrict;
  // No step is shorter than two characters, so keys_ never moves.
  keys_.reserve(text.size() / 2);
  while (!text.empty() && (text != "." || dialect != Dialect::kLegacy)) {
    std::string_view digits;
    if (is_typed && RE2::Consume(&text, Syntax().index, &digits)) {
      steps_.push_back({.index = AsIndex(digits)});
      continue;
    }
    std::optional<std::string> read = ReadKey(text, dialect, is_typed);
    if (!read) throw InvalidToken(text);
    const std::string& key = keys_.emplace_back(std::move(*read));
    steps_.push_back({key, is_typed ? std::nullopt : AsIndex(key)});
  }
}

bool Enter(JsonCursor& cursor, const Step& step) {
  bool found = false;
  if (cursor.Peek() == '{' && step.key) {
    cursor.ForEachMember([&](std::string_view key) {
      found = key == *step.key;
      return !found && cursor.ReadValue();
    });
  } else if (step.index) {
    size_t index = 0;
    cursor.ForEachElement([&] {
      found = index++ == *step.index;
      return !found && cursor.ReadValue();
    });
  }
  return found;
}

bool Enter(JsonCursor& cursor, const Path& path) {
  return std::ranges::all_of(path.steps(), [&](const Step& step) { return Enter(cursor, step); });
}

void AppendPathKey(std::string& out, std::string_view key) {
  if (std::ranges::all_of(key, IsWordCharacter) ||
      RE2::FullMatch("." + std::string(key), Syntax().plain_key)) {
    out += key.empty() ? "\"\"" : key;
    return;
  }
  out += '"';
  for (const char c : key) {
    if (c == '"') out += '\\';
    out += c;
  }
  out += '"';
}

}  // namespace dremlin::functions::json

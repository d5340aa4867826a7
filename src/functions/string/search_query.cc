#include "functions/string/search_query.h"

#include "base/ascii.h"
#include "base/error.h"

namespace dremlin::functions {
namespace {

using std::string_view;
using Node = SearchQuery::Node;

constexpr int kMaxBracketDepth = 100;

Error Malformed(string_view cause) {
  return error::InvalidQuery("Failed to parse the search query: {}", cause);
}

bool HasTokens(const Node& node) { return !node.operands.empty() || !node.tokens.empty(); }

// A term that yields no token is left out.
void AddOperand(Node& parent, Node operand) {
  if (HasTokens(operand)) parent.operands.push_back(std::move(operand));
}

// AND, written or implied, binds more tightly than OR.
class QueryParser {
 public:
  QueryParser(string_view query, const TextAnalyzer& analyzer)
      : rest_(query), analyzer_(analyzer) {}

  Node Parse() {
    Node root = NextWord().empty() && rest_.empty() ? Node{Node::kAll} : ParseAny(0);
    if (!rest_.empty()) throw Malformed("unexpected )");
    if (!HasTokens(root)) throw error::InvalidQuery("The search query has no tokens");
    return root;
  }

 private:
  Node ParseAny(int depth) {
    if (depth > kMaxBracketDepth) throw Malformed("brackets are nested too deeply");
    Node any{Node::kAny};
    do AddOperand(any, ParseAll(depth));
    while (TakeWord("OR"));
    return any;
  }

  Node ParseAll(int depth) {
    Node all{Node::kAll};
    do AddOperand(all, ParseTerm(depth));
    while (TakeWord("AND") || (NextWord() != "OR" && !rest_.empty() && rest_[0] != ')'));
    return all;
  }

  Node ParseTerm(int depth) {
    const string_view word = NextWord();
    if (!word.empty()) {
      rest_.remove_prefix(word.size());
      return TermOf(word);
    }
    if (rest_.empty() || rest_[0] == ')') throw Malformed("expected a term");
    const char opening = rest_[0];
    rest_.remove_prefix(1);
    if (opening == '(') {
      Node inner = ParseAny(depth + 1);
      if (!rest_.starts_with(')')) throw Malformed("expected )");
      rest_.remove_prefix(1);
      return inner;
    }
    const std::string text = TakeQuoted(opening);
    if (opening == '`' && analyzer_.is_log()) return {Node::kExact, {}, {text}};
    if (opening == '`') return EachToken(text);
    Node phrase{Node::kPhrase};
    analyzer_.Tokenize(text, phrase.tokens);
    return phrase;
  }

  Node TermOf(string_view word) const {
    constexpr string_view kReservedCharacters = R"([]<>(){}|!'"*&?+/:=-\~^)";
    if (word == "AND" || word == "OR" || word == "NOT" || word == "IN" || word == "NEAR") {
      throw Malformed(fmt::format("the reserved word {} must be in backticks", word));
    }
    std::string text;
    for (size_t i = 0; i < word.size(); ++i) {
      if (word[i] == '\\' && i + 1 < word.size()) {
        ++i;
      } else if (kReservedCharacters.find(word[i]) != string_view::npos) {
        throw Malformed(fmt::format("the character {} must be escaped, or in backticks", word[i]));
      }
      text += word[i];
    }
    return EachToken(text);
  }

  Node EachToken(string_view text) const {
    std::vector<std::string> tokens;
    analyzer_.Tokenize(text, tokens);
    Node all{Node::kAll};
    for (const std::string& token : tokens) all.operands.push_back({Node::kPhrase, {}, {token}});
    return all;
  }

  // Only the quote itself can be escaped.
  std::string TakeQuoted(char quote) {
    std::string text;
    for (; !rest_.starts_with(quote); rest_.remove_prefix(1)) {
      if (rest_.empty()) throw Malformed(fmt::format("expected a closing {}", quote));
      if (rest_.size() > 2 && rest_[0] == '\\' && rest_[1] == quote) rest_.remove_prefix(1);
      text += rest_[0];
    }
    if (text.empty()) throw Malformed("nothing stands between the quotes");
    rest_.remove_prefix(1);
    return text;
  }

  // Skips white space. The word is empty at a bracket, a quote or the end.
  string_view NextWord() {
    while (!rest_.empty() && IsSpace(rest_[0])) rest_.remove_prefix(1);
    size_t end = 0;
    while (end < rest_.size() && !IsSpace(rest_[end]) &&
           string_view("()\"`").find(rest_[end]) == string_view::npos) {
      end += rest_[end] == '\\' ? 2 : 1;
    }
    return rest_.substr(0, end);
  }

  bool TakeWord(string_view word) {
    if (NextWord() != word) return false;
    rest_.remove_prefix(word.size());
    return true;
  }

  string_view rest_;
  const TextAnalyzer& analyzer_;
};

}  // namespace

SearchQuery::SearchQuery(string_view query, string_view analyzer, string_view analyzer_options)
    : analyzer_(analyzer, analyzer_options),
      root_(analyzer_.is_no_op() ? Node{Node::kPhrase, {}, {std::string(query)}}
                                 : QueryParser(query, analyzer_).Parse()) {}

bool SearchQuery::Matches(string_view text) const {
  thread_local std::vector<std::string> tokens;
  analyzer_.Tokenize(text, tokens);
  return Holds(root_, text, tokens);
}

bool SearchQuery::Holds(const Node& node, string_view text,
                        const std::vector<std::string>& tokens) const {
  const auto holds = [&](const Node& operand) { return Holds(operand, text, tokens); };
  switch (node.kind) {
    case Node::kAll:
      return std::ranges::all_of(node.operands, holds);
    case Node::kAny:
      return std::ranges::any_of(node.operands, holds);
    case Node::kPhrase:
      return !std::ranges::search(tokens, node.tokens).empty();
    case Node::kExact:
      return analyzer_.ContainsDelimited(text, node.tokens[0]);
  }
  return false;
}

}  // namespace dremlin::functions

#include "sql/syntax/token_cursor.h"

#include "base/ascii.h"
#include "base/limits.h"

namespace dremlin::sql {
namespace {

bool Spells(const Token& token, std::string_view spelling) {
  return token.value == spelling &&
         (token.kind == TokenKind::kKeyword || token.kind == TokenKind::kWord ||
          token.kind == TokenKind::kSymbol);
}

std::string Describe(const Token& token) {
  constexpr size_t kMaxShownBytes = 100;
  const std::string_view text = token.text.size() <= kMaxShownBytes ? token.text : "...";
  switch (token.kind) {
    case TokenKind::kEnd:
      return "end of script";
    case TokenKind::kKeyword:
      return "keyword " + token.value;
    case TokenKind::kWord:
      return fmt::format("identifier \"{}\"", text);
    case TokenKind::kQuotedName:
      return fmt::format("identifier {}", text);
    case TokenKind::kInteger:
      return fmt::format("integer literal \"{}\"", text);
    case TokenKind::kFloat:
      return fmt::format("floating point literal \"{}\"", text);
    case TokenKind::kString:
      return fmt::format("string literal {}", text);
    case TokenKind::kBytes:
      return fmt::format("bytes literal {}", text);
    case TokenKind::kSymbol:
      break;
  }
  return fmt::format("\"{}\"", text);
}

}  // namespace

TokenCursor::TokenCursor(std::string_view source, Dialect dialect)
    : tokens_(Tokenize(source, dialect)) {}

const Token& TokenCursor::Peek(size_t ahead) const {
  return tokens_[std::min(index_ + ahead, tokens_.size() - 1)];
}

const Token& TokenCursor::Take() {
  if (AtEnd()) throw Unexpected();
  return tokens_[index_++];
}

bool TokenCursor::At(std::string_view spelling, size_t ahead) const {
  const Token& token = Peek(ahead);
  if (token.value.empty() || token.value[0] != spelling[0]) return false;
  const size_t space = spelling.find(' ');
  return Spells(token, spelling.substr(0, space)) &&
         (space == std::string_view::npos || At(spelling.substr(space + 1), ahead + 1));
}

bool TokenCursor::Accept(std::string_view spelling) {
  if (!At(spelling)) return false;
  index_ += 1 + std::ranges::count(spelling, ' ');
  return true;
}

void TokenCursor::Expect(std::string_view spelling) {
  const size_t space = spelling.find(' ');
  const std::string_view first = spelling.substr(0, space);
  if (!Accept(first)) {
    throw Expected(IsLetter(first[0]) ? fmt::format("keyword {}", first)
                                      : fmt::format("\"{}\"", first));
  }
  if (space != std::string_view::npos) Expect(spelling.substr(space + 1));
}

void TokenCursor::ExpectEnd() const {
  if (!AtEnd()) throw Expected("end of input");
}

bool TokenCursor::AtIdentifier(size_t ahead) const {
  return Peek(ahead).kind == TokenKind::kWord || Peek(ahead).kind == TokenKind::kQuotedName;
}

ast::Identifier TokenCursor::ExpectIdentifier() {
  if (!AtIdentifier()) throw Unexpected();
  const Token& token = Take();
  return {token.kind == TokenKind::kWord ? std::string(token.text) : token.value, token.position};
}

std::string TokenCursor::ExpectString() {
  if (Peek().kind != TokenKind::kString) throw Expected("string literal");
  return Take().value;
}

bool TokenCursor::IsAdjacent(size_t ahead) const {
  const size_t index = index_ + ahead;
  return index > 0 && index + 1 < tokens_.size() &&
         tokens_[index - 1].text.end() == tokens_[index].text.begin();
}

Error TokenCursor::Unexpected() const {
  return error::At(position(), "Syntax error: Unexpected {}", Describe(Peek()));
}

Error TokenCursor::Expected(std::string_view what) const {
  return error::At(position(), "Syntax error: Expected {} but got {}", what, Describe(Peek()));
}

std::string TokenCursor::TextSince(size_t mark) const {
  if (mark == index_) return "";
  return {tokens_[mark].text.begin(), tokens_[index_ - 1].text.end()};
}

void TokenCursor::Nesting::Deepen() {
  if (++tokens_.depth_ > limits::kMaxQueryNesting) {
    throw error::ResourcesExceeded(
        fmt::format("The query is nested more than {} levels deep", limits::kMaxQueryNesting));
  }
}

}  // namespace dremlin::sql

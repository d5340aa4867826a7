// The place that a parser has reached in the tokens, and the steps that all parsers share.
#pragma once

#include <span>
#include <string_view>
#include <vector>

#include "sql/syntax/expression_tree.h"
#include "sql/syntax/token.h"

namespace dremlin::sql {

class TokenCursor {
 public:
  // The source must outlive the cursor, but not the trees made with it.
  explicit TokenCursor(std::string_view source, Dialect dialect = Dialect::kGoogleSql);

  const Token& Peek(size_t ahead = 0) const;
  const Token& Take();
  Position position() const { return Peek().position; }
  bool AtEnd() const { return Peek().kind == TokenKind::kEnd; }

  // `spelling` is a symbol or a word in upper case, or several with spaces between: "GROUP BY".
  bool At(std::string_view spelling, size_t ahead = 0) const;
  bool Accept(std::string_view spelling);
  void Expect(std::string_view spelling);
  void ExpectEnd() const;

  bool AtIdentifier(size_t ahead = 0) const;
  ast::Identifier ExpectIdentifier();
  std::string ExpectString();
  // Whether nothing stands between that token and the one before it.
  bool IsAdjacent(size_t ahead = 0) const;
  // How far ahead the token after the ")" that closes the "(" at `ahead` is.
  size_t PastCloser(size_t ahead) const { return Peek(ahead).closer + 1 - index_; }

  // Syntax errors at the next token. `what` is as in `keyword AS` or `")"`.
  Error Unexpected() const;
  Error Expected(std::string_view what) const;

  // For the source text of a view, a function body or a statement.
  size_t Mark() const { return index_; }
  std::string TextSince(size_t mark) const;
  std::span<const Token> TokensSince(size_t mark) const { return {&tokens_[mark], index_ - mark}; }

  size_t NextPositionalParameter() { return positional_parameters_++; }

  // One or more items with commas between.
  template <typename Parse>
  auto List(Parse parse) {
    std::vector<decltype(std::invoke(parse, *this))> items;
    do {
      items.push_back(std::invoke(parse, *this));
    } while (Accept(","));
    return items;
  }

  template <typename Parse>
  auto Parenthesized(Parse parse) {
    Expect("(");
    auto inside = std::invoke(parse, *this);
    Expect(")");
    return inside;
  }

  template <typename Parse>
  auto ParenthesizedList(Parse parse) {
    return Parenthesized([&](TokenCursor& tokens) { return tokens.List(parse); });
  }

  // Bounds the depth of the tree, and so of every later recursion. It is one level, and Deepen
  // adds another, for as long as it lives.
  class Nesting {
   public:
    explicit Nesting(TokenCursor& tokens) : tokens_(tokens), outer_(tokens.depth_) { Deepen(); }
    Nesting(const Nesting&) = delete;
    Nesting& operator=(const Nesting&) = delete;
    ~Nesting() { tokens_.depth_ = outer_; }
    void Deepen();

   private:
    TokenCursor& tokens_;
    int outer_;
  };

 private:
  std::vector<Token> tokens_;
  size_t index_ = 0;
  size_t positional_parameters_ = 0;
  int depth_ = 0;
};

}  // namespace dremlin::sql

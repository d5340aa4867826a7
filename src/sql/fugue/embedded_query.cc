#include "sql/fugue/embedded_query.h"

#include "sql/syntax/parser.h"

namespace dremlin::sql::fugue {
namespace {

bool AtAny(const TokenCursor& tokens, size_t ahead,
           std::initializer_list<std::string_view> spellings) {
  return std::ranges::any_of(spellings, [&](auto spelling) { return tokens.At(spelling, ahead); });
}

// Only there could an alias follow.
bool EndsItem(const TokenCursor& tokens, size_t ahead) {
  if (tokens.At("*", ahead)) {
    return ahead > 0 && AtAny(tokens, ahead - 1, {"SELECT", "DISTINCT", "ALL", ",", "."});
  }
  const TokenKind kind = tokens.Peek(ahead).kind;
  return (kind != TokenKind::kKeyword && kind != TokenKind::kSymbol) ||
         AtAny(tokens, ahead, {")", "]", "END", "NULL", "TRUE", "FALSE"});
}

bool AtAssignment(const TokenCursor& tokens, size_t ahead) {
  return tokens.AtIdentifier(ahead) && tokens.At("=", ahead + 1) &&
         (AtVerb(tokens, ahead + 2) || AtAny(tokens, ahead + 2, {"SELECT", "WITH", "( SELECT"}));
}

// How many tokens the query can have at most.
size_t LongestQuery(const TokenCursor& tokens) {
  size_t ahead = 0;
  do {
    ahead = tokens.At("(", ahead) ? tokens.PastCloser(ahead) : ahead + 1;
  } while (
      tokens.Peek(ahead).kind != TokenKind::kEnd && !tokens.At(";", ahead) &&
      !(EndsItem(tokens, ahead - 1) && (AtVerb(tokens, ahead) || AtAssignment(tokens, ahead))));
  return ahead;
}

}  // namespace

bool AtVerb(const TokenCursor& tokens, size_t ahead) {
  return AtAny(tokens, ahead,
               {"ALTER",
                "BROADCAST",
                "CHECKPOINT",
                "CONNECT",
                "CREATE",
                "DETERMINISTIC",
                "DROP",
                "FILL",
                "LAZY",
                "LOAD",
                "OUTPUT",
                "OUTTRANSFORM",
                "PERSIST",
                "PRINT",
                "PROCESS",
                "RENAME",
                "SAMPLE",
                "SAVE",
                "STRONG CHECKPOINT",
                "SUB USING",
                "TAKE",
                "TRANSFORM",
                "WEAK CHECKPOINT",
                "YIELD",
                "ZIP"});
}

ast::QueryPtr ParseEmbeddedQuery(TokenCursor& tokens) {
  // White space keeps each token at its line and column.
  const Position start = tokens.position();
  std::string text = std::string(start.line - 1, '\n') + std::string(start.column - 1, ' ');
  text.append(tokens.Peek().text.begin(), tokens.Peek(LongestQuery(tokens)).text.begin());
  TokenCursor own_tokens(text);
  ast::QueryPtr query = ParseQuery(own_tokens);
  for (size_t i = 0; i < own_tokens.Mark(); ++i) tokens.Take();
  return query;
}

}  // namespace dremlin::sql::fugue

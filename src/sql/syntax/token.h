// SQL text as tokens.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "base/error.h"

namespace dremlin::sql {

enum class Dialect { kGoogleSql, kLegacy };

enum class TokenKind {
  kEnd,
  kKeyword,  // A reserved word.
  kWord,     // Any other bare word: a name, or a keyword where the grammar expects one.
  kQuotedName,
  kInteger,
  kFloat,
  kString,
  kBytes,
  kSymbol,
};

struct Token {
  TokenKind kind = TokenKind::kEnd;
  std::string_view text;  // As written; a view of the source.
  std::string value;      // A word in upper case, a symbol, or what quotes hold, unescaped.
  Position position;
  size_t closer = 0;  // For "(", the index of its ")", or else of the end.
};

// The last token is kEnd. ">>" comes as two tokens, since it may close two types.
std::vector<Token> Tokenize(std::string_view source, Dialect dialect = Dialect::kGoogleSql);

bool IsReservedWord(std::string_view upper_case_word);

// The name as SQL must write it: in backticks unless it is a plain, unreserved word.
std::string QuoteName(std::string_view name);

}  // namespace dremlin::sql

// Literals, names, constructors and the expressions that start with a keyword.
#include <array>

#include "sql/syntax/parser.h"

namespace dremlin::sql {
namespace {

using ast::ExprPtr;
using ast::Literal;
using ast::MakeExpr;

constexpr auto kLiteralTypes =
    std::to_array<std::string_view>({"DATE", "DATETIME", "TIME", "TIMESTAMP", "NUMERIC", "DECIMAL",
                                     "BIGNUMERIC", "BIGDECIMAL", "JSON"});
constexpr auto kReservedFunctionNames =
    std::to_array<std::string_view>({"IF", "LEFT", "RIGHT", "COLLATE", "GROUPING", "RANGE"});

bool AtOneOf(const TokenCursor& tokens, std::span<const std::string_view> words) {
  return std::ranges::any_of(words, [&](std::string_view word) { return tokens.At(word); });
}

// Literals of one kind with space between them are one literal.
std::string ParseQuotedText(TokenCursor& tokens) {
  const TokenKind kind = tokens.Peek().kind;
  std::string text = tokens.Take().value;
  while (tokens.Peek().kind == kind) {
    if (tokens.IsAdjacent()) {
      throw error::At(tokens.position(),
                      "Syntax error: concatenated string literals must be separated by whitespace "
                      "or comments");
    }
    text += tokens.Take().value;
  }
  return text;
}

Literal ParseNumber(TokenCursor& tokens) {
  const Token& token = tokens.Take();
  if (tokens.IsAdjacent() &&
      (tokens.Peek().kind == TokenKind::kWord || tokens.Peek().kind == TokenKind::kKeyword)) {
    throw error::At(tokens.position(),
                    "Syntax error: Missing whitespace between literal and alias");
  }
  return {token.kind == TokenKind::kInteger ? Literal::kInteger : Literal::kFloat,
          std::string(token.text)};
}

ast::TypedLiteral ParseTypedLiteral(TokenCursor& tokens) {
  ast::TypeName type = ParseType(tokens);
  if (tokens.Peek().kind != TokenKind::kString) throw tokens.Expected("string literal");
  return {std::move(type), ParseQuotedText(tokens)};
}

ast::Case ParseCase(TokenCursor& tokens) {
  ast::Case result;
  if (!tokens.At("WHEN")) result.value = ParseExpression(tokens);
  do {
    tokens.Expect("WHEN");
    ExprPtr condition = ParseExpression(tokens);
    tokens.Expect("THEN");
    result.whens.emplace_back(condition, ParseExpression(tokens));
  } while (tokens.At("WHEN"));
  if (tokens.Accept("ELSE")) result.otherwise = ParseExpression(tokens);
  tokens.Expect("END");
  return result;
}

ExprPtr ParseOptionalZone(TokenCursor& tokens) {
  return tokens.Accept("AT TIME ZONE") ? ParseExpression(tokens) : nullptr;
}

ast::Cast ParseCast(TokenCursor& tokens) {
  ast::Cast cast{.safe = tokens.Take().value == "SAFE_CAST"};
  tokens.Expect("(");
  cast.value = ParseExpression(tokens);
  tokens.Expect("AS");
  cast.type = ParseType(tokens);
  if (tokens.Accept("FORMAT")) {
    cast.format = ParseExpression(tokens);
    cast.zone = ParseOptionalZone(tokens);
  }
  tokens.Expect(")");
  return cast;
}

ast::Extract ParseExtract(TokenCursor& tokens) {
  ExprPtr part = ParseExpression(tokens);
  tokens.Expect("FROM");
  return {part, ParseExpression(tokens), ParseOptionalZone(tokens)};
}

ast::Interval ParseInterval(TokenCursor& tokens) {
  ast::Interval interval{ParseExpression(tokens), tokens.ExpectIdentifier()};
  if (tokens.Accept("TO")) interval.to_part = tokens.ExpectIdentifier();
  return interval;
}

ast::ArrayConstructor ParseArray(TokenCursor& tokens) {
  ast::ArrayConstructor array;
  if (tokens.At("ARRAY <")) {
    array.type = ParseType(tokens);
  } else {
    tokens.Accept("ARRAY");
  }
  tokens.Expect("[");
  if (!tokens.At("]")) array.elements = tokens.List(ParseExpression);
  if (!tokens.Accept("]")) throw tokens.Expected("\",\" or \"]\"");
  return array;
}

ast::StructConstructor ParseStruct(TokenCursor& tokens) {
  ast::StructConstructor result;
  if (!tokens.Accept("STRUCT (")) {
    result.type = ParseType(tokens);
    tokens.Expect("(");
  }
  if (!tokens.At(")")) {
    result.fields = tokens.List([](TokenCursor& cursor) {
      ast::AliasedExpr field{ParseExpression(cursor)};
      if (cursor.Accept("AS")) field.alias = cursor.ExpectIdentifier();
      return field;
    });
  }
  if (!tokens.Accept(")")) throw tokens.Expected("\")\" or \",\"");
  return result;
}

ast::WithExpression ParseWithExpression(TokenCursor& tokens) {
  ast::WithExpression with;
  do {
    ast::Identifier name = tokens.ExpectIdentifier();
    tokens.Expect("AS");
    with.variables.push_back({ParseExpression(tokens), std::move(name)});
    tokens.Expect(",");
  } while (tokens.AtIdentifier() && tokens.At("AS", 1));
  with.body = ParseExpression(tokens);
  return with;
}

ExprPtr ParseParenthesis(TokenCursor& tokens) {
  const Position position = tokens.position();
  if (AtQuery(tokens, 1)) {
    return MakeExpr(position,
                    ast::Subquery{ast::Subquery::kScalar, tokens.Parenthesized(ParseQuery)});
  }
  tokens.Take();
  const std::vector<ExprPtr> items = tokens.List(ParseExpression);
  if (!tokens.Accept(")")) throw tokens.Expected(items.size() == 1 ? "\",\"" : "\")\" or \",\"");
  if (items.size() == 1) return items[0];
  ast::StructConstructor tuple{.is_tuple = true};
  for (const ExprPtr& item : items) tuple.fields.push_back({item});
  return MakeExpr(position, std::move(tuple));
}

ExprPtr ParseNameOrCall(TokenCursor& tokens) {
  const Position position = tokens.position();
  if (AtOneOf(tokens, kLiteralTypes) && tokens.Peek(1).kind == TokenKind::kString) {
    return MakeExpr(position, ParseTypedLiteral(tokens));
  }
  if (tokens.At("SAFE_CAST (")) return MakeExpr(position, ParseCast(tokens));
  ast::Path path = ParsePath(tokens);
  if (tokens.At("(")) return ParseCall(tokens, {.name = std::move(path)});
  return MakeExpr(position, std::move(path));
}

ExprPtr ParseKeywordExpression(TokenCursor& tokens) {
  const Position position = tokens.position();
  const auto make = [&](auto node) { return MakeExpr(position, std::move(node)); };
  if (tokens.Accept("NULL")) return make(Literal{Literal::kNull});
  if (tokens.Accept("TRUE")) return make(Literal{Literal::kTrue});
  if (tokens.Accept("FALSE")) return make(Literal{Literal::kFalse});
  if (tokens.Accept("CASE")) return make(ParseCase(tokens));
  if (tokens.At("CAST")) return make(ParseCast(tokens));
  if (tokens.Accept("EXTRACT")) return make(tokens.Parenthesized(ParseExtract));
  if (tokens.Accept("INTERVAL")) return make(ParseInterval(tokens));
  if (tokens.At("EXISTS") || tokens.At("ARRAY (")) {
    const auto kind =
        tokens.Take().value == "EXISTS" ? ast::Subquery::kExists : ast::Subquery::kArray;
    return make(ast::Subquery{kind, tokens.Parenthesized(ParseQuery)});
  }
  if (tokens.At("ARRAY")) return make(ParseArray(tokens));
  if (tokens.At("STRUCT")) return make(ParseStruct(tokens));
  if (tokens.At("RANGE <")) return make(ParseTypedLiteral(tokens));
  if (!tokens.At("(", 1)) throw tokens.Unexpected();
  if (tokens.Accept("WITH")) return make(tokens.Parenthesized(ParseWithExpression));
  if (!AtOneOf(tokens, kReservedFunctionNames)) throw tokens.Unexpected();
  ast::Path name{{{std::string(tokens.Take().text), position}}};
  return ParseCall(tokens, {.name = std::move(name)});
}

ExprPtr ParseSymbolExpression(TokenCursor& tokens) {
  const Position position = tokens.position();
  if (tokens.At("(")) return ParseParenthesis(tokens);
  if (tokens.At("[")) return MakeExpr(position, ParseArray(tokens));
  if (tokens.Accept("@@")) return MakeExpr(position, ast::SystemVariable{ParsePath(tokens)});
  if (tokens.Accept("@")) return MakeExpr(position, ast::Parameter{tokens.ExpectIdentifier().name});
  if (!tokens.Accept("?")) throw tokens.Unexpected();
  return MakeExpr(position, ast::Parameter{"", tokens.NextPositionalParameter()});
}

}  // namespace

ExprPtr ParsePrimary(TokenCursor& tokens) {
  const Position position = tokens.position();
  switch (tokens.Peek().kind) {
    case TokenKind::kInteger:
    case TokenKind::kFloat:
      return MakeExpr(position, ParseNumber(tokens));
    case TokenKind::kString:
      return MakeExpr(position, Literal{Literal::kString, ParseQuotedText(tokens)});
    case TokenKind::kBytes:
      return MakeExpr(position, Literal{Literal::kBytes, ParseQuotedText(tokens)});
    case TokenKind::kWord:
    case TokenKind::kQuotedName:
      return ParseNameOrCall(tokens);
    case TokenKind::kKeyword:
      return ParseKeywordExpression(tokens);
    default:
      return ParseSymbolExpression(tokens);
  }
}

}  // namespace dremlin::sql

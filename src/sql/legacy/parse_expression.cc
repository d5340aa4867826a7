// Legacy SQL's expressions.
#include "base/ascii.h"
#include "sql/legacy/parser.h"
#include "sql/syntax/parser.h"

namespace dremlin::sql::legacy {
namespace {

using ast::Literal;

struct BinaryOperator {
  std::string_view spelling;
  std::string_view function;
  int precedence = 0;
};

// clang-format off
constexpr auto kArithmetic = std::to_array<BinaryOperator>({
    {"|", "|", 1}, {"^", "^", 2}, {"&", "&", 3}, {"<<", "<<", 4}, {"> >", ">>", 4},
    {"+", "+", 5}, {"-", "-", 5}, {"*", "*", 6}, {"/", "/", 6}, {"%", "%", 6}});
constexpr auto kComparisons = std::to_array<BinaryOperator>({
    {"= =", "="}, {"=", "="}, {"!=", "!="}, {"<>", "!="}, {"<", "<"}, {"<=", "<="}, {">", ">"},
    {">=", ">="}});
// clang-format on

const BinaryOperator* OperatorAt(const TokenCursor& tokens, std::span<const BinaryOperator> table) {
  const auto found = std::ranges::find_if(
      table, [&](const BinaryOperator& candidate) { return tokens.At(candidate.spelling); });
  return found == table.end() ? nullptr : &*found;
}

template <typename... Operands>
Expr Apply(Position position, std::string_view function, Operands... operands) {
  Call call{std::string(function)};
  (call.arguments.push_back(std::move(operands)), ...);
  return {position, std::move(call)};
}

Window ParseOver(TokenCursor& tokens) {
  Window window;
  if (tokens.Accept("PARTITION BY")) window.partition_by = tokens.List(ParseExpr);
  if (tokens.Accept("ORDER BY")) window.order_by = tokens.List(ParseOrder);
  if (tokens.At("ROWS") || tokens.At("RANGE")) window.frame = ParseFrame(tokens);
  return window;
}

// CAST(x AS INTEGER) is INTEGER(x).
Expr ParseCast(TokenCursor& tokens) {
  const Position position = tokens.position();
  Expr value = ParseExpr(tokens);
  tokens.Expect("AS");
  const Name type = tokens.ExpectIdentifier();
  return Apply(position, "CAST AS " + ToUpper(type.name), std::move(value));
}

Expr ParseFunctionCall(TokenCursor& tokens) {
  const Token& name = tokens.Take();
  if (name.value == "CAST") return tokens.Parenthesized(ParseCast);
  Call call{name.value};
  tokens.Expect("(");
  call.distinct = tokens.Accept("DISTINCT");
  call.is_star = !call.distinct && tokens.Accept("*");
  if (!call.is_star && !tokens.At(")")) call.arguments = tokens.List(ParseExpr);
  tokens.Expect(")");
  if (tokens.Accept("OVER")) {
    call.over = tokens.Parenthesized(ParseOver);
  } else if (tokens.Accept("WITHIN")) {
    call.within = tokens.Accept("RECORD") ? Name{} : ParseName(tokens);
  }
  return {name.position, std::move(call)};
}

Expr ParseCase(TokenCursor& tokens) {
  const Position position = tokens.Take().position;
  Call call{"CASE"};
  if (!tokens.At("WHEN")) {
    call = {"CASE value"};
    call.arguments.push_back(ParseExpr(tokens));
  }
  do {
    for (const std::string_view word : {"WHEN", "THEN"}) {
      tokens.Expect(word);
      call.arguments.push_back(ParseExpr(tokens));
    }
  } while (tokens.At("WHEN"));
  call.arguments.push_back(tokens.Accept("ELSE") ? ParseExpr(tokens)
                                                 : Expr{position, Literal{Literal::kNull}});
  tokens.Expect("END");
  return {position, std::move(call)};
}

std::optional<Literal> LiteralAt(const TokenCursor& tokens) {
  const Token& token = tokens.Peek();
  if (token.kind == TokenKind::kString) return Literal{Literal::kString, token.value};
  if (token.kind == TokenKind::kInteger) return Literal{Literal::kInteger, std::string(token.text)};
  if (token.kind == TokenKind::kFloat) return Literal{Literal::kFloat, std::string(token.text)};
  if (tokens.At("NULL")) return Literal{Literal::kNull};
  if (tokens.At("TRUE")) return Literal{Literal::kTrue};
  if (tokens.At("FALSE")) return Literal{Literal::kFalse};
  return std::nullopt;
}

Expr ParseAtom(TokenCursor& tokens) {
  const Position position = tokens.position();
  if (std::optional<Literal> literal = LiteralAt(tokens)) {
    tokens.Take();
    return {position, std::move(*literal)};
  }
  if (tokens.At("(")) return tokens.Parenthesized(ParseExpr);
  if (tokens.At("CASE")) return ParseCase(tokens);
  const bool may_be_function =
      tokens.Peek().kind == TokenKind::kWord || tokens.At("LEFT") || tokens.At("RIGHT");
  if (may_be_function && tokens.At("(", 1)) return ParseFunctionCall(tokens);
  return {position, ParseName(tokens)};
}

Expr ParseUnary(TokenCursor& tokens) {
  const TokenCursor::Nesting nesting(tokens);
  const Position position = tokens.position();
  if (tokens.Accept("~")) return Apply(position, "~", ParseUnary(tokens));
  if (tokens.Accept("+")) return Apply(position, "unary +", ParseUnary(tokens));
  if (!tokens.Accept("-")) return ParseAtom(tokens);
  // The sign is part of an integer, or the least one could not be written.
  if (tokens.Peek().kind != TokenKind::kInteger) {
    return Apply(position, "unary -", ParseUnary(tokens));
  }
  return {position, Literal{Literal::kInteger, fmt::format("-{}", tokens.Take().text)}};
}

Expr ParseArithmetic(TokenCursor& tokens, int above_precedence = 0) {
  const Position position = tokens.position();
  Expr left = ParseUnary(tokens);
  TokenCursor::Nesting nesting(tokens);
  for (;; nesting.Deepen()) {
    const BinaryOperator* found = OperatorAt(tokens, kArithmetic);
    if (found == nullptr || found->precedence <= above_precedence) return left;
    tokens.Expect(found->spelling);
    left = Apply(position, found->function, std::move(left),
                 ParseArithmetic(tokens, found->precedence));
  }
}

// What may follow NOT after a value.
Expr ParseTest(TokenCursor& tokens, Expr value) {
  const Position position = value.position;
  const std::string& word = tokens.Take().value;
  Call call{word};
  call.arguments.push_back(std::move(value));
  if (word == "IN" && tokens.At("( SELECT")) {
    call.subquery = std::make_shared<const Select>(tokens.Parenthesized(ParseSelect));
  } else if (word == "IN") {
    std::ranges::move(tokens.ParenthesizedList(ParseExpr), std::back_inserter(call.arguments));
  } else {
    call.arguments.push_back(ParseArithmetic(tokens));
  }
  if (word == "BETWEEN") {
    tokens.Expect("AND");
    call.arguments.push_back(ParseArithmetic(tokens));
  }
  return {position, std::move(call)};
}

Expr ParseComparison(TokenCursor& tokens) {
  const Position position = tokens.position();
  Expr left = ParseArithmetic(tokens);
  if (const BinaryOperator* found = OperatorAt(tokens, kComparisons)) {
    tokens.Expect(found->spelling);
    return Apply(position, found->function, std::move(left), ParseArithmetic(tokens));
  }
  const bool is_null_test = tokens.Accept("IS");
  const bool negated = tokens.Accept("NOT");
  if (is_null_test) {
    tokens.Expect("NULL");
    left = Apply(position, "IS_NULL", std::move(left));
  } else if (tokens.At("IN") || tokens.At("BETWEEN") || tokens.At("LIKE") ||
             tokens.At("CONTAINS")) {
    left = ParseTest(tokens, std::move(left));
  } else if (negated) {
    throw tokens.Expected("keyword BETWEEN, CONTAINS, IN or LIKE");
  }
  return negated ? Apply(position, "NOT", std::move(left)) : std::move(left);
}

Expr ParseNot(TokenCursor& tokens) {
  const Position position = tokens.position();
  if (!tokens.Accept("NOT")) return ParseComparison(tokens);
  const TokenCursor::Nesting nesting(tokens);
  return Apply(position, "NOT", ParseNot(tokens));
}

Expr ParseChain(TokenCursor& tokens, std::string_view word, Expr (*parse)(TokenCursor&)) {
  const Position position = tokens.position();
  Call call{std::string(word)};
  do {
    call.arguments.push_back(parse(tokens));
  } while (tokens.Accept(word));
  if (call.arguments.size() == 1) return std::move(call.arguments[0]);
  return {position, std::move(call)};
}

Expr ParseAnd(TokenCursor& tokens) { return ParseChain(tokens, "AND", ParseNot); }

}  // namespace

Expr ParseExpr(TokenCursor& tokens) { return ParseChain(tokens, "OR", ParseAnd); }

Name ParseName(TokenCursor& tokens) {
  Name name = tokens.ExpectIdentifier();
  while (!tokens.At(". *") && tokens.Accept(".")) {
    name.name += '.' + tokens.ExpectIdentifier().name;
  }
  return name;
}

OrderItem ParseOrder(TokenCursor& tokens) {
  return {std::make_shared<const Expr>(ParseExpr(tokens)),
          !tokens.Accept("ASC") && tokens.Accept("DESC")};
}

}  // namespace dremlin::sql::legacy

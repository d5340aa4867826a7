// Expressions, from OR down to field access and subscripts.
#include <array>

#include "sql/syntax/parser.h"

namespace dremlin::sql {
namespace {

using ast::ExprPtr;
using ast::MakeExpr;

struct BinaryOperator {
  std::string_view spelling;
  std::string_view function;
  int precedence;
};

constexpr auto kArithmetic = std::to_array<BinaryOperator>({{"|", "$BIT_OR", 1},
                                                            {"^", "$BIT_XOR", 2},
                                                            {"&", "$BIT_AND", 3},
                                                            {"<<", "$SHIFT_LEFT", 4},
                                                            {"> >", "$SHIFT_RIGHT", 4},
                                                            {"+", "$ADD", 5},
                                                            {"-", "$SUBTRACT", 5},
                                                            {"*", "$MULTIPLY", 6},
                                                            {"/", "$DIVIDE", 6},
                                                            {"||", "$CONCAT", 6}});

constexpr auto kComparisons = std::to_array<BinaryOperator>({{"=", "$EQUAL"},
                                                             {"!=", "$NOT_EQUAL"},
                                                             {"<>", "$NOT_EQUAL"},
                                                             {"<", "$LESS"},
                                                             {"<=", "$LESS_OR_EQUAL"},
                                                             {">", "$GREATER"},
                                                             {">=", "$GREATER_OR_EQUAL"}});

const BinaryOperator* OperatorAt(const TokenCursor& tokens, std::span<const BinaryOperator> table) {
  if (tokens.Peek().kind != TokenKind::kSymbol) return nullptr;
  for (const BinaryOperator& candidate : table) {
    if (tokens.At(candidate.spelling)) return &candidate;
  }
  return nullptr;
}

ExprPtr Apply(Position position, std::string_view function, std::vector<ExprPtr> operands) {
  return MakeExpr(position, ast::Operation{std::string(function), std::move(operands)});
}

ExprPtr ParseSubscript(TokenCursor& tokens, const ExprPtr& value) {
  ast::Subscript subscript{value};
  for (const char* wrapper : {"OFFSET", "ORDINAL", "SAFE_OFFSET", "SAFE_ORDINAL"}) {
    if (tokens.At(wrapper) && tokens.At("(", 1)) subscript.wrapper = tokens.Take().value;
  }
  subscript.index =
      subscript.wrapper.empty() ? ParseExpression(tokens) : tokens.Parenthesized(ParseExpression);
  tokens.Expect("]");
  return MakeExpr(value->position, std::move(subscript));
}

ExprPtr ParsePostfix(TokenCursor& tokens) {
  TokenCursor::Nesting nesting(tokens);
  ExprPtr value = ParsePrimary(tokens);
  for (;; nesting.Deepen()) {
    if (tokens.Accept("[")) {
      value = ParseSubscript(tokens, value);
    } else if (!tokens.At(".") || tokens.At("*", 1)) {
      return value;
    } else if (tokens.Take(); tokens.At("(") || tokens.At("(", 1)) {
      ast::Path name =
          tokens.At("(") ? tokens.Parenthesized(ParsePath) : ast::Path{{tokens.ExpectIdentifier()}};
      value = ParseCall(tokens,
                        {.name = std::move(name), .arguments = {{{}, value}}, .is_chained = true});
    } else {
      value = MakeExpr(value->position, ast::FieldAccess{value, tokens.ExpectIdentifier()});
    }
  }
}

ExprPtr ParseNot(TokenCursor& tokens);

ExprPtr ParseUnary(TokenCursor& tokens) {
  const Position position = tokens.position();
  if (tokens.At("NOT")) return ParseNot(tokens);
  if (!tokens.At("-") && !tokens.At("+") && !tokens.At("~")) return ParsePostfix(tokens);
  const TokenCursor::Nesting nesting(tokens);
  const char sign = tokens.Take().text[0];
  ExprPtr operand = ParseUnary(tokens);
  // The sign is part of a number, or the least INT64 could not be written.
  const auto* literal = operand->As<ast::Literal>();
  if (sign == '-' && literal && !literal->text.starts_with('-') &&
      (literal->kind == ast::Literal::kInteger || literal->kind == ast::Literal::kFloat)) {
    return MakeExpr(position, ast::Literal{literal->kind, '-' + literal->text});
  }
  return Apply(position, sign == '-' ? "$NEGATE" : (sign == '+' ? "$PLUS" : "$BIT_NOT"), {operand});
}

ExprPtr ParseArithmetic(TokenCursor& tokens, int above_precedence) {
  ExprPtr left = ParseUnary(tokens);
  TokenCursor::Nesting nesting(tokens);
  for (;; nesting.Deepen()) {
    const BinaryOperator* found = OperatorAt(tokens, kArithmetic);
    if (found == nullptr || found->precedence <= above_precedence) return left;
    tokens.Expect(found->spelling);
    left =
        Apply(left->position, found->function, {left, ParseArithmetic(tokens, found->precedence)});
  }
}

ast::Candidates ParseCandidates(TokenCursor& tokens) {
  if (tokens.Accept("UNNEST")) return {.array = tokens.Parenthesized(ParseExpression)};
  if (!tokens.At("(")) throw tokens.Expected("\"(\" or keyword UNNEST");
  if (AtQuery(tokens, 1)) return {.query = tokens.Parenthesized(ParseQuery)};
  return {.list = tokens.ParenthesizedList(ParseExpression)};
}

// After IS or IS NOT.
ExprPtr ParseIsTest(TokenCursor& tokens, Position position, const ExprPtr& left) {
  if (tokens.Accept("NULL")) return Apply(position, "$IS_NULL", {left});
  if (tokens.Accept("UNKNOWN")) return Apply(position, "$IS_UNKNOWN", {left});
  if (tokens.Accept("TRUE")) return Apply(position, "$IS_TRUE", {left});
  if (tokens.Accept("FALSE")) return Apply(position, "$IS_FALSE", {left});
  if (!tokens.Accept("DISTINCT FROM")) {
    throw tokens.Expected("keyword FALSE or keyword NULL or keyword TRUE or keyword UNKNOWN");
  }
  return Apply(position, "$IS_DISTINCT", {left, ParseOperand(tokens)});
}

bool AtComparison(const TokenCursor& tokens) {
  const size_t ahead = tokens.At("NOT") ? 1 : 0;
  return OperatorAt(tokens, kComparisons) != nullptr || tokens.At("IS") || tokens.At("IN", ahead) ||
         tokens.At("LIKE", ahead) || tokens.At("BETWEEN", ahead);
}

ExprPtr ParseComparisonOf(TokenCursor& tokens, const ExprPtr& left) {
  if (const BinaryOperator* found = OperatorAt(tokens, kComparisons)) {
    tokens.Take();
    return Apply(left->position, found->function, {left, ParseOperand(tokens)});
  }
  const bool is_test = tokens.Accept("IS");
  const bool negated = tokens.Accept("NOT");
  const Position position = is_test ? left->position : tokens.position();
  ExprPtr test;
  if (is_test) {
    test = ParseIsTest(tokens, position, left);
  } else if (tokens.Accept("IN")) {
    test = MakeExpr(position, ast::In{left, ParseCandidates(tokens)});
  } else if (tokens.Accept("BETWEEN")) {
    ExprPtr low = ParseOperand(tokens);
    tokens.Expect("AND");
    test = Apply(position, "$BETWEEN", {left, low, ParseOperand(tokens)});
  } else if (tokens.Expect("LIKE"); tokens.At("ANY") || tokens.At("SOME") || tokens.At("ALL")) {
    const bool all = tokens.Take().value == "ALL";
    // Unlike IN, this takes ((SELECT ...)) as a list of one scalar subquery.
    const ast::Candidates patterns =
        tokens.At("( (") ? ast::Candidates{.list = tokens.ParenthesizedList(ParseExpression)}
                         : ParseCandidates(tokens);
    return MakeExpr(position, ast::QuantifiedLike{left, negated, all, patterns});
  } else {
    test = Apply(left->position, "$LIKE", {left, ParseOperand(tokens)});
  }
  return negated ? Apply(position, "$NOT", {test}) : test;
}

ExprPtr ParseNot(TokenCursor& tokens) {
  const Position position = tokens.position();
  if (tokens.Accept("NOT")) {
    const TokenCursor::Nesting nesting(tokens);
    return Apply(position, "$NOT", {ParseNot(tokens)});
  }
  ExprPtr value = ParseOperand(tokens);
  if (!AtComparison(tokens)) return value;
  value = ParseComparisonOf(tokens, value);
  if (AtComparison(tokens)) {
    throw error::At(tokens.position(),
                    "Syntax error: Expression to the left of comparison must be parenthesized");
  }
  return value;
}

ExprPtr ParseChain(TokenCursor& tokens, std::string_view word, ExprPtr (*parse)(TokenCursor&)) {
  ExprPtr first = parse(tokens);
  if (!tokens.At(word)) return first;
  std::vector<ExprPtr> operands{first};
  while (tokens.Accept(word)) operands.push_back(parse(tokens));
  return Apply(first->position, fmt::format("${}", word), std::move(operands));
}

ExprPtr ParseAnd(TokenCursor& tokens) { return ParseChain(tokens, "AND", ParseNot); }

}  // namespace

ExprPtr ParseExpression(TokenCursor& tokens) { return ParseChain(tokens, "OR", ParseAnd); }

ExprPtr ParseOperand(TokenCursor& tokens) { return ParseArithmetic(tokens, 0); }

ast::AliasedExpr ParseAliasedExpression(TokenCursor& tokens) {
  return {ParseExpression(tokens), ParseOptionalAlias(tokens)};
}

ExprPtr ParseExpressionText(std::string_view text) {
  TokenCursor tokens(text);
  ExprPtr expr = ParseExpression(tokens);
  tokens.ExpectEnd();
  return expr;
}

}  // namespace dremlin::sql

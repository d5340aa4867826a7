// Function calls, with their aggregate modifiers and windows.
#include "sql/syntax/parser.h"

namespace dremlin::sql {
namespace {

using ast::BoundKind;

ast::FrameBound ParseFrameBound(TokenCursor& tokens) {
  if (tokens.Accept("CURRENT ROW")) return {BoundKind::kCurrentRow};
  if (tokens.Accept("UNBOUNDED PRECEDING")) return {BoundKind::kUnboundedPreceding};
  if (tokens.Accept("UNBOUNDED FOLLOWING")) return {BoundKind::kUnboundedFollowing};
  ast::ExprPtr offset = ParseOperand(tokens);
  if (tokens.Accept("PRECEDING")) return {BoundKind::kPreceding, offset};
  if (tokens.Accept("FOLLOWING")) return {BoundKind::kFollowing, offset};
  throw tokens.Expected("keyword FOLLOWING or keyword PRECEDING");
}

void ParseModifiers(TokenCursor& tokens, ast::Call& call) {
  if (tokens.Accept("IGNORE NULLS")) {
    call.null_handling = ast::NullHandling::kIgnore;
  } else if (tokens.Accept("RESPECT NULLS")) {
    call.null_handling = ast::NullHandling::kRespect;
  }
  if (tokens.Accept("GROUP BY")) {
    call.group_by = tokens.List(ParseExpression);
  } else if (tokens.Accept("HAVING")) {
    call.having_max = tokens.Accept("MAX");
    if (!call.having_max) tokens.Expect("MIN");
    call.having = ParseExpression(tokens);
  }
  if (tokens.Accept("ORDER BY")) call.order_by = tokens.List(ParseOrderItem);
  if (tokens.Accept("LIMIT")) call.limit = ParseExpression(tokens);
}

bool AtModifier(const TokenCursor& tokens) {
  return tokens.At("IGNORE") || tokens.At("RESPECT") || tokens.At("GROUP") || tokens.At("HAVING") ||
         tokens.At("ORDER") || tokens.At("LIMIT");
}

}  // namespace

ast::Argument ParseArgument(TokenCursor& tokens) {
  ast::Argument argument;
  if (tokens.AtIdentifier() && tokens.At("=>", 1)) {
    argument.name = tokens.ExpectIdentifier();
    tokens.Take();
  }
  if (tokens.At("SELECT")) {
    throw error::At(tokens.position(),
                    "Each function argument is an expression, not a query; to use a query as an "
                    "expression, the query must be wrapped with additional parentheses to make it "
                    "a scalar subquery expression");
  }
  if (tokens.At("TABLE") && tokens.AtIdentifier(1)) {
    const Position position = tokens.Take().position;
    argument.value = ast::MakeExpr(position, ast::TableArgument{ParseResourcePath(tokens)});
  } else {
    argument.value = ParseExpression(tokens);
  }
  return argument;
}

ast::ExprPtr ParseCall(TokenCursor& tokens, ast::Call call) {
  tokens.Expect("(");
  call.distinct = tokens.Accept("DISTINCT");
  call.is_star = tokens.Accept("*");
  if (!call.is_star && !tokens.At(")") && !AtModifier(tokens)) {
    for (ast::Argument& argument : tokens.List(ParseArgument)) {
      call.arguments.push_back(std::move(argument));
    }
  }
  ParseModifiers(tokens, call);
  tokens.Expect(")");
  if (tokens.Accept("OVER")) call.over = ParseWindow(tokens);
  const Position position = call.name.position();
  return ast::MakeExpr(position, std::move(call));
}

ast::Frame ParseFrame(TokenCursor& tokens) {
  ast::Frame frame{tokens.position(), tokens.Take().value == "RANGE"};
  const bool has_end = tokens.Accept("BETWEEN");
  frame.start = ParseFrameBound(tokens);
  if (has_end) {
    tokens.Expect("AND");
    frame.end = ParseFrameBound(tokens);
  }
  return frame;
}

ast::Window ParseWindow(TokenCursor& tokens) {
  if (tokens.AtIdentifier()) return {tokens.ExpectIdentifier()};
  ast::Window window;
  tokens.Expect("(");
  if (tokens.AtIdentifier()) window.base = tokens.ExpectIdentifier();
  if (tokens.Accept("PARTITION BY")) window.partition_by = tokens.List(ParseExpression);
  if (tokens.Accept("ORDER BY")) window.order_by = tokens.List(ParseOrderItem);
  if (tokens.At("ROWS") || tokens.At("RANGE")) window.frame = ParseFrame(tokens);
  tokens.Expect(")");
  return window;
}

std::optional<ast::OrderItem> ParseDirection(TokenCursor& tokens) {
  if (!tokens.At("ASC") && !tokens.At("DESC") && !tokens.At("NULLS")) return std::nullopt;
  ast::OrderItem item{.descending = !tokens.Accept("ASC") && tokens.Accept("DESC")};
  if (tokens.Accept("NULLS")) {
    item.nulls_first = tokens.Accept("FIRST");
    if (!*item.nulls_first) tokens.Expect("LAST");
  }
  return item;
}

ast::OrderItem ParseOrderItem(TokenCursor& tokens) {
  ast::ExprPtr expr = ParseExpression(tokens);
  if (const Position position = tokens.position(); tokens.Accept("COLLATE")) {
    expr = ast::MakeExpr(expr->position, ast::Call{{{{"COLLATE", position}}},
                                                   {{{}, expr}, {{}, ParsePrimary(tokens)}}});
  }
  ast::OrderItem item = ParseDirection(tokens).value_or(ast::OrderItem{});
  item.expr = expr;
  return item;
}

}  // namespace dremlin::sql

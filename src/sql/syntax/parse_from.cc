// The FROM clause: tables, subqueries, UNNEST and joins.
#include "sql/syntax/parser.h"

namespace dremlin::sql {
namespace {

using ast::JoinKind;

ast::FromPtr Share(ast::From from) { return std::make_shared<const ast::From>(std::move(from)); }

// A path may go on through subscripts, as in `t.orders[0].lines`, and is then an array.
ast::ExprPtr ParseOptionalArrayPath(TokenCursor& tokens) {
  size_t ahead = 1;
  while (tokens.At(".", ahead) && tokens.AtIdentifier(ahead + 1)) ahead += 2;
  return tokens.At("[", ahead) ? ParseOperand(tokens) : nullptr;
}

ast::From ParseSource(TokenCursor& tokens) {
  const Position position = tokens.position();
  if (tokens.Accept("UNNEST"))
    return {position, ast::Unnest{tokens.Parenthesized(ParseExpression)}};
  if (tokens.At("(")) return {position, tokens.Parenthesized(ParseQuery)};
  if (ast::ExprPtr array = ParseOptionalArrayPath(tokens)) return {position, ast::Unnest{array}};
  ast::Path name = ParseResourcePath(tokens);
  if (tokens.At("(")) return {position, ParseTableCall(tokens, std::move(name))};
  return {position, ast::TablePath{std::move(name)}};
}

ast::From ParseAliasedSource(TokenCursor& tokens) {
  ast::From from = ParseSource(tokens);
  if (!AtTableOperator(tokens)) from.alias = ParseOptionalAlias(tokens);
  if (const Position position = tokens.position(); tokens.Accept("WITH OFFSET")) {
    if (!AtTableOperator(tokens)) from.offset_alias = ParseOptionalAlias(tokens);
    if (!from.offset_alias) from.offset_alias = {"offset", position};
  }
  auto* table = std::get_if<ast::TablePath>(&from.node);
  if (table && (tokens.Accept("FOR SYSTEM_TIME") || tokens.Accept("FOR SYSTEM TIME"))) {
    tokens.Expect("AS OF");
    table->as_of = ParseExpression(tokens);
  }
  return from;
}

ast::From ParseParenthesizedJoin(TokenCursor& tokens) {
  tokens.Expect("(");
  const ast::FromPtr inside = ParseFrom(tokens);
  const auto* join = std::get_if<ast::Join>(&inside->node);
  if (join == nullptr || join->kind == JoinKind::kComma) throw tokens.Expected("keyword JOIN");
  tokens.Expect(")");
  return *inside;
}

std::optional<JoinKind> ParseJoinKind(TokenCursor& tokens) {
  if (AtSetOperator(tokens)) return std::nullopt;
  std::optional<JoinKind> kind;
  if (tokens.Accept("CROSS")) {
    kind = JoinKind::kCross;
  } else if (tokens.Accept("INNER") || tokens.At("JOIN")) {
    kind = JoinKind::kInner;
  } else if (tokens.At("LEFT") || tokens.At("RIGHT") || tokens.At("FULL")) {
    const std::string& word = tokens.Take().value;
    kind = word == "LEFT" ? JoinKind::kLeft : (word == "FULL" ? JoinKind::kFull : JoinKind::kRight);
    tokens.Accept("OUTER");
  }
  if (kind) tokens.Expect("JOIN");
  return kind;
}

bool AtCondition(const TokenCursor& tokens) { return tokens.At("ON") || tokens.At("USING"); }

void ParseCondition(TokenCursor& tokens, ast::Join& join) {
  if (tokens.Accept("ON")) {
    join.on = ParseExpression(tokens);
  } else if (tokens.Accept("USING")) {
    join.using_columns = tokens.ParenthesizedList(&TokenCursor::ExpectIdentifier);
  }
}

bool AwaitsCondition(const ast::Join& join) {
  return join.kind != JoinKind::kCross && join.kind != JoinKind::kComma && !join.on &&
         join.using_columns.empty();
}

// Joins the sides, left to right, where each one's `right` is a side.
ast::FromPtr Fold(ast::FromPtr left, std::span<ast::Join> joins) {
  for (ast::Join& join : joins) {
    join.left = left;
    const Position position = join.right->position;
    left = Share({position, std::move(join)});
  }
  return left;
}

}  // namespace

ast::TableCall ParseTableCall(TokenCursor& tokens, ast::Path name) {
  if (tokens.Accept("( )")) return {std::move(name)};
  return {std::move(name), tokens.ParenthesizedList(ParseArgument)};
}

ast::FromPtr ParseFromItem(TokenCursor& tokens) {
  TokenCursor::Nesting nesting(tokens);
  ast::From from = tokens.At("(") && !AtQuery(tokens, 1) ? ParseParenthesizedJoin(tokens)
                                                         : ParseAliasedSource(tokens);
  for (; AtTableOperator(tokens); nesting.Deepen()) {
    from.operators.push_back(ParseTableOperator(tokens));
  }
  return Share(std::move(from));
}

std::optional<ast::Join> ParseOptionalJoin(TokenCursor& tokens) {
  const std::optional<JoinKind> kind = ParseJoinKind(tokens);
  if (!kind) return std::nullopt;
  ast::Join join{*kind, nullptr, ParseFromItem(tokens)};
  if (kind != JoinKind::kCross) ParseCondition(tokens, join);
  return join;
}

ast::FromPtr ParseFrom(TokenCursor& tokens) {
  TokenCursor::Nesting nesting(tokens);
  ast::FromPtr first = ParseFromItem(tokens);
  std::vector<ast::Join> joins;
  for (;; nesting.Deepen()) {
    if (tokens.Accept(",")) {
      joins.push_back({JoinKind::kComma, nullptr, ParseFromItem(tokens)});
    } else if (std::optional<ast::Join> join = ParseOptionalJoin(tokens)) {
      joins.push_back(std::move(*join));
    } else {
      // In `a JOIN b JOIN c ON p ON q`, q closes the nearest join that has no condition yet.
      const auto open = std::ranges::find_if(joins.rbegin(), joins.rend(), AwaitsCondition);
      if (!AtCondition(tokens) || open == joins.rend()) return Fold(first, joins);
      open->right = Fold(open->right, {open.base(), joins.end()});
      ParseCondition(tokens, *open);
      joins.erase(open.base(), joins.end());
    }
  }
}

}  // namespace dremlin::sql

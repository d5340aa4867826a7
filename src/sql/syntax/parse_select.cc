// SELECT and its clauses.
#include "sql/syntax/parser.h"

namespace dremlin::sql {
namespace {

using ast::GroupingItem;

ast::Star ParseStarModifiers(TokenCursor& tokens) {
  ast::Star star;
  if (tokens.At("EXCEPT (")) {
    tokens.Take();
    star.except = tokens.ParenthesizedList(&TokenCursor::ExpectIdentifier);
  }
  if (tokens.Accept("REPLACE")) {
    star.replace = tokens.ParenthesizedList([](TokenCursor& cursor) {
      ast::ExprPtr value = ParseExpression(cursor);
      cursor.Accept("AS");
      return ast::AliasedExpr{value, cursor.ExpectIdentifier()};
    });
  }
  return star;
}

ast::SelectItem ParseSelectItem(TokenCursor& tokens) {
  ast::SelectItem item{tokens.position()};
  if (!tokens.At("*")) item.expr = ParseExpression(tokens);
  if (tokens.Accept(item.expr ? ". *" : "*")) {
    item.star = ParseStarModifiers(tokens);
  } else {
    item.alias = ParseOptionalAlias(tokens);
  }
  return item;
}

// In ROLLUP, CUBE and GROUPING SETS, parentheses group columns instead of making a STRUCT.
GroupingItem ParseColumnGroup(TokenCursor& tokens) {
  GroupingItem item{.position = tokens.position()};
  if (tokens.Accept("( )")) return item;
  ast::ExprPtr expr = ParseExpression(tokens);
  const auto* tuple = expr->As<ast::StructConstructor>();
  if (tuple == nullptr || !tuple->is_tuple) {
    item.exprs = {expr};
  } else {
    for (const ast::AliasedExpr& field : tuple->fields) item.exprs.push_back(field.expr);
  }
  return item;
}

GroupingItem ParseGroupingSet(TokenCursor& tokens) {
  const Position position = tokens.position();
  if (!tokens.At("ROLLUP") && !tokens.At("CUBE")) return ParseColumnGroup(tokens);
  const auto kind = tokens.Take().value == "CUBE" ? GroupingItem::kCube : GroupingItem::kRollup;
  return {kind, position, {}, tokens.ParenthesizedList(ParseColumnGroup)};
}

bool AtEndOfList(const TokenCursor& tokens) {
  for (const char* word : {"FROM", ")", ";", "|>", "WHERE", "GROUP", "HAVING", "QUALIFY", "WINDOW",
                           "ORDER", "LIMIT"}) {
    if (tokens.At(word)) return true;
  }
  return tokens.AtEnd() || AtSetOperator(tokens);
}

}  // namespace

bool AcceptCommaBeforeItem(TokenCursor& tokens) {
  return tokens.Accept(",") && !AtEndOfList(tokens);
}

std::vector<ast::SelectItem> ParseSelectItems(TokenCursor& tokens, bool with_directions) {
  std::vector<ast::SelectItem> items;
  do {
    items.push_back(ParseSelectItem(tokens));
    if (with_directions) items.back().order = ParseDirection(tokens);
  } while (AcceptCommaBeforeItem(tokens));
  return items;
}

GroupingItem ParseGroupingItem(TokenCursor& tokens) {
  const Position position = tokens.position();
  if (tokens.Accept("GROUPING SETS")) {
    return {GroupingItem::kSets, position, {}, tokens.ParenthesizedList(ParseGroupingSet)};
  }
  if (tokens.At("ROLLUP") || tokens.At("CUBE") || tokens.At("( )")) return ParseGroupingSet(tokens);
  return {GroupingItem::kPlain, position, {ParseExpression(tokens)}};
}

std::vector<ast::NamedWindow> ParseOptionalWindowClause(TokenCursor& tokens) {
  if (!tokens.Accept("WINDOW")) return {};
  return tokens.List([](TokenCursor& cursor) {
    ast::Identifier name = cursor.ExpectIdentifier();
    cursor.Expect("AS");
    return ast::NamedWindow{std::move(name), ParseWindow(cursor)};
  });
}

ast::Select ParseSelectHead(TokenCursor& tokens) {
  ast::Select select{tokens.position()};
  tokens.Expect("SELECT");
  if (tokens.At("WITH") && !tokens.At("(", 1)) {
    throw error::Unsupported("SELECT WITH " + tokens.Peek(1).value);
  }
  select.distinct = !tokens.Accept("ALL") && tokens.Accept("DISTINCT");
  if (tokens.Accept("AS")) {
    select.shape = tokens.Accept("STRUCT") ? ast::Select::kAsStruct : ast::Select::kAsValue;
    if (select.shape == ast::Select::kAsValue) tokens.Expect("VALUE");
  }
  if (tokens.At("FROM")) {
    throw error::At(tokens.position(), "Syntax error: SELECT list must not be empty");
  }
  select.items = ParseSelectItems(tokens);
  return select;
}

ast::Select ParseSelect(TokenCursor& tokens) {
  ast::Select select = ParseSelectHead(tokens);
  if (tokens.Accept("FROM")) select.from = ParseFrom(tokens);
  if (tokens.Accept("WHERE")) select.where = ParseExpression(tokens);
  if (tokens.Accept("GROUP")) {
    tokens.Expect("BY");
    select.group_by_all = tokens.Accept("ALL");
    if (!select.group_by_all) select.group_by = tokens.List(ParseGroupingItem);
  }
  if (tokens.Accept("HAVING")) select.having = ParseExpression(tokens);
  if (tokens.Accept("QUALIFY")) select.qualify = ParseExpression(tokens);
  select.windows = ParseOptionalWindowClause(tokens);
  return select;
}

}  // namespace dremlin::sql

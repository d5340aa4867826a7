// The operators that follow "|>".
#include "sql/syntax/parser.h"

namespace dremlin::sql {
namespace {

namespace pipe = ast::pipe;

template <typename Parse>
auto ListWithTrailingComma(TokenCursor& tokens, Parse parse) {
  std::vector<decltype(std::invoke(parse, tokens))> items;
  do {
    items.push_back(std::invoke(parse, tokens));
  } while (AcceptCommaBeforeItem(tokens));
  return items;
}

ast::AliasedExpr ParseAssignment(TokenCursor& tokens) {
  ast::Identifier column = tokens.ExpectIdentifier();
  tokens.Expect("=");
  return {ParseExpression(tokens), std::move(column)};
}

std::pair<ast::Identifier, ast::Identifier> ParseRenaming(TokenCursor& tokens) {
  ast::Identifier column = tokens.ExpectIdentifier();
  tokens.Accept("AS");
  return {std::move(column), tokens.ExpectIdentifier()};
}

pipe::Aggregate ParseAggregate(TokenCursor& tokens) {
  pipe::Aggregate aggregate;
  if (!tokens.At("GROUP")) aggregate.aggregates = ParseSelectItems(tokens, true);
  if (!tokens.Accept("GROUP")) return aggregate;
  aggregate.ordered = tokens.Accept("AND ORDER");
  tokens.Expect("BY");
  aggregate.group_by = ListWithTrailingComma(tokens, [](TokenCursor& cursor) {
    ast::GroupingItem item = ParseGroupingItem(cursor);
    item.alias = ParseOptionalAlias(cursor);
    item.order = ParseDirection(cursor);
    return item;
  });
  return aggregate;
}

ast::SetOperation ParseSetOperation(TokenCursor& tokens) {
  ast::SetOperation operation{tokens.position(), ParseSetOperator(tokens)};
  operation.inputs = ListWithTrailingComma(
      tokens, [](TokenCursor& cursor) { return cursor.Parenthesized(ParseQuery); });
  return operation;
}

decltype(ast::PipeOperator::node) ParseNode(TokenCursor& tokens) {
  if (tokens.At("SELECT")) {
    ast::Select select = ParseSelectHead(tokens);
    select.windows = ParseOptionalWindowClause(tokens);
    return select;
  }
  if (tokens.Accept("EXTEND") || tokens.Accept("WINDOW")) {
    return pipe::Extend{ParseSelectItems(tokens), ParseOptionalWindowClause(tokens)};
  }
  if (tokens.Accept("SET")) return pipe::Set{ListWithTrailingComma(tokens, ParseAssignment)};
  if (tokens.Accept("DROP")) {
    return pipe::Drop{ListWithTrailingComma(tokens, &TokenCursor::ExpectIdentifier)};
  }
  if (tokens.Accept("RENAME")) return pipe::Rename{ListWithTrailingComma(tokens, ParseRenaming)};
  if (tokens.Accept("AS")) return pipe::As{tokens.ExpectIdentifier()};
  if (tokens.Accept("WHERE")) return pipe::Where{ParseExpression(tokens)};
  if (tokens.Accept("AGGREGATE")) return ParseAggregate(tokens);
  if (tokens.Accept("DISTINCT")) return pipe::Distinct{};
  if (tokens.Accept("ORDER BY"))
    return pipe::OrderBy{ListWithTrailingComma(tokens, ParseOrderItem)};
  if (tokens.Accept("CALL")) {
    return pipe::Call{ParseTableCall(tokens, ParseResourcePath(tokens)),
                      ParseOptionalAlias(tokens)};
  }
  if (tokens.At("LIMIT")) return ParseLimit(tokens);
  if (tokens.At("WITH")) return ParseWith(tokens);
  if (AtSetOperator(tokens)) return ParseSetOperation(tokens);
  if (AtTableOperator(tokens)) return ParseTableOperator(tokens);
  if (std::optional<ast::Join> join = ParseOptionalJoin(tokens)) return std::move(*join);
  throw tokens.Unexpected();
}

}  // namespace

ast::PipeOperator ParsePipeOperator(TokenCursor& tokens) {
  return {tokens.position(), ParseNode(tokens)};
}

}  // namespace dremlin::sql

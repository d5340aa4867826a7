// INSERT, UPDATE, DELETE and MERGE.
#include "sql/syntax/parser.h"

namespace dremlin::sql {
namespace {

using ast::MergeClause;

ast::ExprPtr ParseValueOrDefault(TokenCursor& tokens) {
  const Position position = tokens.position();
  return tokens.Accept("DEFAULT") ? ast::MakeExpr(position, ast::Default{})
                                  : ParseExpression(tokens);
}

std::vector<ast::ExprPtr> ParseRow(TokenCursor& tokens) {
  return tokens.ParenthesizedList(ParseValueOrDefault);
}

std::vector<ast::Identifier> ParseOptionalColumns(TokenCursor& tokens) {
  if (!tokens.At("(") || !tokens.AtIdentifier(1)) return {};
  return tokens.ParenthesizedList(&TokenCursor::ExpectIdentifier);
}

std::vector<ast::Assignment> ParseAssignments(TokenCursor& tokens) {
  tokens.Expect("SET");
  return tokens.List([](TokenCursor& cursor) {
    ast::Path target = ParsePath(cursor);
    if (cursor.At("[")) {
      throw error::At(cursor.position(),
                      "UPDATE ... SET does not support array modification with []");
    }
    cursor.Expect("=");
    return ast::Assignment{std::move(target), ParseValueOrDefault(cursor)};
  });
}

ast::ExprPtr ParseRequiredWhere(TokenCursor& tokens, Position position,
                                std::string_view statement) {
  if (tokens.Accept("WHERE")) return ParseExpression(tokens);
  if (!tokens.AtEnd() && !tokens.At(";")) throw tokens.Expected("end of input");
  throw error::At(position, "{} must have a WHERE clause", statement);
}

ast::Insert ParseInsert(TokenCursor& tokens) {
  ast::Insert insert{ParseOptionalColumns(tokens)};
  if (tokens.Accept("VALUES")) {
    insert.rows = tokens.List(ParseRow);
  } else {
    insert.query = ParseQuery(tokens);
  }
  return insert;
}

MergeClause ParseMergeClause(TokenCursor& tokens) {
  MergeClause clause{tokens.position()};
  tokens.Expect("WHEN");
  if (tokens.Accept("NOT MATCHED BY SOURCE")) {
    clause.match = MergeClause::kNotMatchedBySource;
  } else if (tokens.Accept("NOT MATCHED BY TARGET") || tokens.Accept("NOT MATCHED")) {
    clause.match = MergeClause::kNotMatchedByTarget;
  } else {
    tokens.Expect("MATCHED");
  }
  if (tokens.Accept("AND")) clause.condition = ParseExpression(tokens);
  tokens.Expect("THEN");
  if (clause.match == MergeClause::kNotMatchedByTarget) {
    tokens.Expect("INSERT");
    ast::Insert insert{ParseOptionalColumns(tokens)};
    if (!tokens.Accept("ROW")) {
      tokens.Expect("VALUES");
      insert.rows = {ParseRow(tokens)};
    }
    clause.action = std::move(insert);
  } else if (tokens.Accept("UPDATE")) {
    clause.action = ast::Update{ParseAssignments(tokens)};
  } else if (tokens.Accept("DELETE")) {
    clause.action = ast::Delete{};
  } else {
    throw tokens.Expected("keyword DELETE or keyword UPDATE");
  }
  return clause;
}

ast::Merge ParseMerge(TokenCursor& tokens) {
  tokens.Expect("USING");
  ast::Merge merge{ParseFromItem(tokens)};
  tokens.Expect("ON");
  merge.on = ParseExpression(tokens);
  do {
    merge.clauses.push_back(ParseMergeClause(tokens));
  } while (tokens.At("WHEN"));
  return merge;
}

}  // namespace

bool AtDml(const TokenCursor& tokens) {
  return tokens.At("INSERT") || tokens.At("UPDATE") || tokens.At("DELETE") || tokens.At("MERGE");
}

ast::Dml ParseDml(TokenCursor& tokens) {
  ast::Dml dml{tokens.position()};
  const std::string& verb = tokens.Take().value;
  if (verb != "UPDATE") tokens.Accept(verb == "DELETE" ? "FROM" : "INTO");
  dml.table = ParseResourcePath(tokens);
  if (verb == "INSERT") {
    dml.node = ParseInsert(tokens);
    return dml;
  }
  dml.alias = ParseOptionalAlias(tokens);
  if (verb == "MERGE") {
    dml.node = ParseMerge(tokens);
  } else if (verb == "DELETE") {
    dml.node = ast::Delete{ParseRequiredWhere(tokens, dml.position, verb)};
  } else {
    ast::Update update{ParseAssignments(tokens)};
    if (tokens.Accept("FROM")) update.from = ParseFrom(tokens);
    update.where = ParseRequiredWhere(tokens, dml.position, verb);
    dml.node = std::move(update);
  }
  return dml;
}

}  // namespace dremlin::sql

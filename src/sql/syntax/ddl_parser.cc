#include "sql/syntax/ddl_parser.h"

namespace dremlin::sql {
namespace {

using ast::ObjectKind;
using Node = decltype(ast::Ddl::node);

bool BelongsToTable(ObjectKind kind) {
  return kind == ObjectKind::kSearchIndex || kind == ObjectKind::kVectorIndex ||
         kind == ObjectKind::kRowAccessPolicy;
}

bool MayBeTemporary(ObjectKind kind) {
  return kind == ObjectKind::kTable || kind == ObjectKind::kFunction ||
         kind == ObjectKind::kAggregateFunction;
}

ast::Path ParseObjectName(TokenCursor& tokens, ObjectKind kind) {
  return BelongsToTable(kind) ? ast::Path{{tokens.ExpectIdentifier()}} : ParseResourcePath(tokens);
}

ast::CreateHead ParseCreateHead(TokenCursor& tokens, Position position) {
  ast::CreateHead head;
  head.or_replace = tokens.Accept("OR REPLACE");
  head.temporary = tokens.Accept("TEMP") || tokens.Accept("TEMPORARY");
  head.kind = ParseObjectKind(tokens, "CREATE");
  head.if_not_exists = tokens.Accept("IF NOT EXISTS");
  head.name = ParseObjectName(tokens, head.kind);
  const std::string_view kind = ast::ObjectKindName(head.kind);
  if (head.or_replace && head.if_not_exists) {
    throw error::At(position, "CREATE {} cannot have both OR REPLACE and IF NOT EXISTS", kind);
  }
  if (head.or_replace && head.kind == ObjectKind::kSchema) {
    throw error::At(position, "CREATE OR REPLACE SCHEMA is not supported");
  }
  if (head.temporary && !MayBeTemporary(head.kind)) {
    throw error::At(position, "CREATE TEMP {} is not supported", kind);
  }
  return head;
}

ast::CreateIndex ParseCreateIndex(TokenCursor& tokens, ast::CreateHead head) {
  ast::CreateIndex create{std::move(head), ParseOnTable(tokens)};
  if (create.head.kind == ObjectKind::kVectorIndex) {
    create.columns = {tokens.Parenthesized(ParseIndexColumn)};
    if (tokens.Accept("STORING")) {
      create.stored_columns = tokens.ParenthesizedList(&TokenCursor::ExpectIdentifier);
    }
    if (tokens.Accept("PARTITION BY")) ParseExpression(tokens);
  } else if (tokens.Accept("( ALL COLUMNS")) {
    if (tokens.Accept("WITH COLUMN OPTIONS")) tokens.ParenthesizedList(ParseIndexColumn);
    tokens.Expect(")");
  } else {
    create.columns = tokens.ParenthesizedList(ParseIndexColumn);
  }
  create.options = ParseOptionalOptions(tokens);
  return create;
}

ast::CreateRowAccessPolicy ParseCreatePolicy(TokenCursor& tokens, ast::CreateHead head) {
  ast::CreateRowAccessPolicy create{std::move(head), ParseOnTable(tokens)};
  if (tokens.Accept("GRANT TO")) create.grantees = tokens.ParenthesizedList(ParsePrimary);
  tokens.Expect("FILTER USING");
  create.filter = tokens.Parenthesized(ParseWrittenExpression);
  return create;
}

Node ParseCreate(TokenCursor& tokens, Position position) {
  ast::CreateHead head = ParseCreateHead(tokens, position);
  switch (head.kind) {
    case ObjectKind::kSchema:
      return ast::CreateSchema{std::move(head), ParseOptionalDefaultCollation(tokens),
                               ParseOptionalOptions(tokens)};
    case ObjectKind::kFunction:
    case ObjectKind::kAggregateFunction:
    case ObjectKind::kTableFunction:
    case ObjectKind::kProcedure:
      return ParseCreateRoutine(tokens, std::move(head));
    case ObjectKind::kSearchIndex:
    case ObjectKind::kVectorIndex:
      return ParseCreateIndex(tokens, std::move(head));
    case ObjectKind::kRowAccessPolicy:
      return ParseCreatePolicy(tokens, std::move(head));
    default:
      return ParseCreateTable(tokens, std::move(head));
  }
}

ast::Drop ParseDrop(TokenCursor& tokens) {
  if (tokens.Accept("ALL ROW ACCESS POLICIES")) {
    return {.kind = ObjectKind::kRowAccessPolicy, .table = ParseOnTable(tokens)};
  }
  ast::Drop drop{ParseObjectKind(tokens, "DROP"), tokens.Accept("IF EXISTS")};
  drop.name = ParseObjectName(tokens, drop.kind);
  if (BelongsToTable(drop.kind)) drop.table = ParseOnTable(tokens);
  if (drop.kind == ObjectKind::kSchema && !tokens.Accept("RESTRICT")) {
    drop.cascade = tokens.Accept("CASCADE");
  }
  return drop;
}

ast::UndropSchema ParseUndrop(TokenCursor& tokens) {
  tokens.Expect("SCHEMA");
  const bool if_not_exists = tokens.Accept("IF NOT EXISTS");
  return {ParseResourcePath(tokens), if_not_exists, ParseOptionalOptions(tokens)};
}

ast::Grant ParseGrant(TokenCursor& tokens, std::string_view verb) {
  ast::Grant grant{verb == "REVOKE", tokens.List(&TokenCursor::ExpectIdentifier)};
  tokens.Expect("ON");
  const Position position = tokens.position();
  grant.kind = ParseObjectKind(tokens, fmt::format("{} ON", verb));
  if (grant.kind > ObjectKind::kExternalTable) {
    throw error::At(position, "{} is not supported on {}", verb, ast::ObjectKindName(grant.kind));
  }
  grant.name = ParseResourcePath(tokens);
  tokens.Expect(grant.revokes ? "FROM" : "TO");
  grant.grantees = tokens.List(ParsePrimary);
  return grant;
}

ast::ExportData ParseExport(TokenCursor& tokens) {
  if (tokens.At("MODEL")) throw error::Unsupported("EXPORT MODEL");
  if (tokens.At("TABLE METADATA")) throw error::Unsupported("EXPORT TABLE METADATA");
  tokens.Expect("DATA");
  if (tokens.At("WITH CONNECTION")) throw error::Unsupported("EXPORT DATA WITH CONNECTION");
  ast::Options options = ParseOptionalOptions(tokens);
  tokens.Expect("AS");
  return {std::move(options), ParseQuery(tokens)};
}

Node ParseNode(TokenCursor& tokens) {
  const Token& verb = tokens.Take();
  if (verb.value == "CREATE") return ParseCreate(tokens, verb.position);
  if (verb.value == "ALTER") return ParseAlter(tokens);
  if (verb.value == "DROP") return ParseDrop(tokens);
  if (verb.value == "UNDROP") return ParseUndrop(tokens);
  if (verb.value == "EXPORT") return ParseExport(tokens);
  if (verb.value == "LOAD") {
    tokens.Expect("DATA");
    return ParseLoadData(tokens);
  }
  if (verb.value == "TRUNCATE") {
    tokens.Expect("TABLE");
    return ast::Truncate{ParseResourcePath(tokens)};
  }
  return ParseGrant(tokens, verb.value);
}

}  // namespace

bool AtDdl(const TokenCursor& tokens) {
  constexpr auto kVerbs = std::to_array<std::string_view>(
      {"CREATE", "ALTER", "DROP", "UNDROP", "EXPORT", "LOAD", "TRUNCATE", "GRANT", "REVOKE"});
  return std::ranges::any_of(kVerbs, [&](std::string_view verb) { return tokens.At(verb); });
}

ast::Ddl ParseDdl(TokenCursor& tokens) { return {tokens.position(), ParseNode(tokens)}; }

}  // namespace dremlin::sql

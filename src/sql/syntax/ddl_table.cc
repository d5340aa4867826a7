// CREATE for every kind of table and view, and LOAD DATA.
#include "sql/syntax/ddl_parser.h"

namespace dremlin::sql {
namespace {

using ast::CreateTable;
using ast::ObjectKind;

// The list may end in a comma.
void ParseOptionalElements(TokenCursor& tokens, ast::TableClauses& clauses) {
  if (!tokens.Accept("(")) return;
  while (!tokens.Accept(")")) {
    if (AtKeyDefinition(tokens)) {
      clauses.keys.push_back(ParseKeyDefinition(tokens));
    } else {
      clauses.columns.push_back(
          ParseColumnSchema(tokens, tokens.ExpectIdentifier(), &clauses.keys));
    }
    if (!tokens.Accept(",") && !tokens.At(")")) throw tokens.Expected("\")\" or \",\"");
  }
}

ast::ColumnDefinition ParseViewColumn(TokenCursor& tokens) {
  ast::ColumnDefinition column{tokens.ExpectIdentifier()};
  column.options = ParseOptionalOptions(tokens);
  return column;
}

void ParseLayout(TokenCursor& tokens, ast::TableClauses& clauses) {
  if (tokens.Accept("PARTITION BY")) {
    clauses.partition_by = ParseExpression(tokens);
    if (tokens.At(",")) {
      throw error::At(tokens.position(), "Only a single PARTITION BY expression is supported");
    }
  }
  if (tokens.Accept("CLUSTER BY")) clauses.cluster_by = tokens.List(&TokenCursor::ExpectIdentifier);
}

// WITH CONNECTION and WITH PARTITION COLUMNS, in either order.
void ParseFileClauses(TokenCursor& tokens, ast::TableClauses& clauses) {
  clauses.connection = ParseOptionalConnection(tokens);
  if (tokens.Accept("WITH PARTITION COLUMNS")) {
    ast::TableClauses keys;
    ParseOptionalElements(tokens, keys);
    clauses.hive_columns = std::move(keys.columns);
  }
  if (clauses.connection.empty()) clauses.connection = ParseOptionalConnection(tokens);
}

void ParseSource(TokenCursor& tokens, CreateTable& create, CreateTable::Origin origin) {
  create.origin = origin;
  create.source.name = ParseResourcePath(tokens);
  if (origin != CreateTable::kLike && tokens.Accept("FOR SYSTEM_TIME AS OF")) {
    create.source.as_of = ParseExpression(tokens);
  }
}

void ParseAsQuery(TokenCursor& tokens, CreateTable& create) {
  tokens.Expect("AS");
  if (tokens.At("REPLICA OF")) throw error::Unsupported("replicas of materialized views");
  const size_t mark = tokens.Mark();
  create.query = ParseQuery(tokens);
  create.query_text = tokens.TextSince(mark);
}

void ParsePlainTable(TokenCursor& tokens, CreateTable& create) {
  ast::TableClauses& clauses = create.clauses;
  if (tokens.Accept("LIKE")) {
    ParseSource(tokens, create, CreateTable::kLike);
  } else if (tokens.Accept("COPY")) {
    ParseSource(tokens, create, CreateTable::kCopy);
  } else if (tokens.Accept("CLONE")) {
    ParseSource(tokens, create, CreateTable::kClone);
  } else {
    ParseOptionalElements(tokens, clauses);
  }
  const bool takes_rows =
      create.origin == CreateTable::kCopy || create.origin == CreateTable::kClone;
  if (!takes_rows) {
    clauses.default_collation = ParseOptionalDefaultCollation(tokens);
    ParseLayout(tokens, clauses);
    if (tokens.At("WITH CONNECTION")) throw error::Unsupported("Apache Iceberg tables");
  }
  clauses.options = ParseOptionalOptions(tokens);
  if (!takes_rows && tokens.At("AS")) ParseAsQuery(tokens, create);
}

}  // namespace

CreateTable ParseCreateTable(TokenCursor& tokens, ast::CreateHead head) {
  CreateTable create{std::move(head)};
  ast::TableClauses& clauses = create.clauses;
  switch (create.head.kind) {
    case ObjectKind::kView:
    case ObjectKind::kMaterializedView:
      if (create.head.kind == ObjectKind::kMaterializedView) {
        ParseLayout(tokens, clauses);
      } else if (tokens.At("(")) {
        clauses.columns = tokens.ParenthesizedList(ParseViewColumn);
      }
      clauses.options = ParseOptionalOptions(tokens);
      ParseAsQuery(tokens, create);
      break;
    case ObjectKind::kSnapshot:
      tokens.Expect("CLONE");
      ParseSource(tokens, create, CreateTable::kClone);
      clauses.options = ParseOptionalOptions(tokens);
      break;
    case ObjectKind::kExternalTable:
      ParseOptionalElements(tokens, clauses);
      ParseFileClauses(tokens, clauses);
      tokens.Expect("OPTIONS");
      clauses.options = ParseOptionList(tokens);
      break;
    default:
      ParsePlainTable(tokens, create);
  }
  return create;
}

ast::LoadData ParseLoadData(TokenCursor& tokens) {
  ast::LoadData load{tokens.Accept("OVERWRITE")};
  if (!load.overwrite && !tokens.Accept("INTO")) {
    throw tokens.Expected("keyword INTO or keyword OVERWRITE");
  }
  load.temporary = tokens.Accept("TEMP TABLE") || tokens.Accept("TEMPORARY TABLE");
  load.table = ParseResourcePath(tokens);
  ParseOptionalElements(tokens, load.clauses);
  if (tokens.At("OVERWRITE PARTITIONS") && tokens.Accept("OVERWRITE")) load.overwrite = true;
  if (tokens.Accept("PARTITIONS")) load.partition = ParseOptionList(tokens);
  ParseLayout(tokens, load.clauses);
  load.clauses.options = ParseOptionalOptions(tokens);
  tokens.Expect("FROM FILES");
  load.file_options = ParseOptionList(tokens);
  ParseFileClauses(tokens, load.clauses);
  return load;
}

}  // namespace dremlin::sql

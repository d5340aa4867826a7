// The clauses that several DDL statements share.
#include "base/ascii.h"
#include "sql/syntax/ddl_parser.h"

namespace dremlin::sql {
namespace {

using ast::ObjectKind;

constexpr auto kKindNames = std::to_array<std::string_view>(
    {"SCHEMA", "TABLE", "VIEW", "MATERIALIZED VIEW", "SNAPSHOT TABLE", "EXTERNAL TABLE", "FUNCTION",
     "AGGREGATE FUNCTION", "TABLE FUNCTION", "PROCEDURE", "SEARCH INDEX", "VECTOR INDEX",
     "ROW ACCESS POLICY"});

constexpr auto kMissingKinds = std::to_array<std::string_view>(
    {"ASSIGNMENT", "BI_CAPACITY", "CAPACITY", "CONNECTION", "DATA_POLICY", "EXTERNAL SCHEMA",
     "MODEL", "ORGANIZATION", "PROJECT", "PROPERTY GRAPH", "RESERVATION"});

ast::Option ParseOption(TokenCursor& tokens) {
  ast::Identifier name = tokens.ExpectIdentifier();
  tokens.Expect("=");
  return {std::move(name), ParseExpression(tokens)};
}

std::vector<ast::Identifier> ParseKeyColumns(TokenCursor& tokens) {
  return tokens.ParenthesizedList(&TokenCursor::ExpectIdentifier);
}

void ExpectNotEnforced(TokenCursor& tokens, const ast::KeyDefinition& key) {
  if (tokens.Accept("NOT ENFORCED")) return;
  throw error::At(key.position, "Enforcement of {} keys is not supported",
                  key.referenced_table ? "foreign" : "primary");
}

void ParseReference(TokenCursor& tokens, ast::KeyDefinition& key) {
  tokens.Expect("REFERENCES");
  key.referenced_table = ParseResourcePath(tokens);
  key.referenced_columns = ParseKeyColumns(tokens);
}

bool AcceptColumnKey(TokenCursor& tokens, const ast::Identifier& column,
                     std::vector<ast::KeyDefinition>* keys) {
  if (!keys) return false;
  ast::KeyDefinition key{.position = tokens.position(), .columns = {column}};
  if (tokens.Accept("CONSTRAINT")) key.name = tokens.ExpectIdentifier();
  if (key.name || tokens.At("REFERENCES")) {
    ParseReference(tokens, key);
  } else if (!tokens.Accept("PRIMARY KEY")) {
    return false;
  }
  ExpectNotEnforced(tokens, key);
  keys->push_back(std::move(key));
  return true;
}

void ParseColumnType(TokenCursor& tokens, ast::ColumnDefinition& column) {
  if (!tokens.At("ARRAY") && !tokens.At("STRUCT")) {
    column.type = ParseType(tokens);
    return;
  }
  const TokenCursor::Nesting nesting(tokens);
  const Token& word = tokens.Take();
  column.type.name = {word.value, word.position};
  if (word.value == "ARRAY") {
    tokens.Expect("<");
    column.parts.push_back(ParseColumnSchema(tokens, {"", tokens.position()}));
  } else if (ParseOpeningAngle(tokens)) {
    column.parts = tokens.List(
        [](TokenCursor& cursor) { return ParseColumnSchema(cursor, cursor.ExpectIdentifier()); });
  } else {
    return;
  }
  tokens.Expect(">");
}

}  // namespace

std::string_view ast::ObjectKindName(ObjectKind kind) {
  return kKindNames[static_cast<size_t>(kind)];
}

ObjectKind ParseObjectKind(TokenCursor& tokens, std::string_view verb) {
  if (!tokens.At(".", 2) && tokens.Accept("TABLE FUNCTION")) return ObjectKind::kTableFunction;
  for (size_t i = 0; i < kKindNames.size(); ++i) {
    if (tokens.Accept(kKindNames[i])) return static_cast<ObjectKind>(i);
  }
  for (const std::string_view kind : kMissingKinds) {
    if (tokens.At(kind)) throw error::Unsupported(fmt::format("{} {}", verb, kind));
  }
  throw tokens.Unexpected();
}

ast::WrittenExpr ParseWrittenExpression(TokenCursor& tokens) {
  const size_t mark = tokens.Mark();
  ast::WrittenExpr written{ParseExpression(tokens)};
  written.text = tokens.TextSince(mark);
  written.has_subquery = std::ranges::any_of(tokens.TokensSince(mark), [](const Token& token) {
    return token.kind == TokenKind::kKeyword && token.value == "SELECT";
  });
  return written;
}

ast::Options ParseOptionList(TokenCursor& tokens) {
  if (tokens.Accept("( )")) return {};
  return tokens.ParenthesizedList(ParseOption);
}

ast::Options ParseOptionalOptions(TokenCursor& tokens) {
  return tokens.Accept("OPTIONS") ? ParseOptionList(tokens) : ast::Options{};
}

std::optional<std::string> ParseOptionalDefaultCollation(TokenCursor& tokens) {
  if (!tokens.Accept("DEFAULT COLLATE")) return std::nullopt;
  return tokens.ExpectString();
}

std::string ParseOptionalConnection(TokenCursor& tokens) {
  if (!tokens.Accept("WITH CONNECTION")) return "";
  return tokens.Accept("DEFAULT") ? "DEFAULT" : ParseResourcePath(tokens).ToString();
}

ast::Path ParseOnTable(TokenCursor& tokens) {
  tokens.Expect("ON");
  return ParseResourcePath(tokens);
}

ast::Identifier ParseIndexColumn(TokenCursor& tokens) {
  ast::Identifier name = tokens.ExpectIdentifier();
  for (const ast::Option& option : ParseOptionalOptions(tokens)) {
    if (!EqualsIgnoreCase(option.name.name, "index_granularity")) {
      throw error::At(option.name.position, "Unknown option: {}", option.name.name);
    }
  }
  return name;
}

ast::ColumnDefinition ParseColumnSchema(TokenCursor& tokens, ast::Identifier name,
                                        std::vector<ast::KeyDefinition>* keys) {
  ast::ColumnDefinition column{std::move(name)};
  ParseColumnType(tokens, column);
  if (tokens.At("GENERATED")) throw error::Unsupported("generated columns");
  AcceptColumnKey(tokens, column.name, keys);
  if (tokens.Accept("DEFAULT")) column.default_value = ParseWrittenExpression(tokens);
  do {
    if (tokens.Accept("NOT NULL")) column.not_null = true;
  } while (AcceptColumnKey(tokens, column.name, keys));
  column.options = ParseOptionalOptions(tokens);
  return column;
}

bool AtKeyDefinition(const TokenCursor& tokens) {
  return tokens.At("PRIMARY KEY") || tokens.At("FOREIGN KEY") || tokens.At("CONSTRAINT IF") ||
         (tokens.At("CONSTRAINT") && (tokens.At("FOREIGN KEY", 2) || tokens.At("PRIMARY KEY", 2)));
}

ast::KeyDefinition ParseKeyDefinition(TokenCursor& tokens) {
  ast::KeyDefinition key{tokens.position()};
  if (tokens.Accept("PRIMARY KEY")) {
    key.columns = ParseKeyColumns(tokens);
  } else {
    if (tokens.Accept("CONSTRAINT")) {
      key.if_not_exists = tokens.Accept("IF NOT EXISTS");
      key.name = tokens.ExpectIdentifier();
    }
    tokens.Expect("FOREIGN KEY");
    key.columns = ParseKeyColumns(tokens);
    ParseReference(tokens, key);
  }
  ExpectNotEnforced(tokens, key);
  return key;
}

}  // namespace dremlin::sql

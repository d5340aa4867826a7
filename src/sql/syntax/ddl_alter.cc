// ALTER and its actions.
#include "sql/syntax/ddl_parser.h"

namespace dremlin::sql {
namespace {

using ast::AlterAction;
using ast::ObjectKind;

void ParseTarget(TokenCursor& tokens, AlterAction& action, AlterAction::Kind kind) {
  action.kind = kind;
  action.may_skip = tokens.Accept("IF EXISTS");
  action.column.name = tokens.ExpectIdentifier();
}

void ParseColumnChange(TokenCursor& tokens, AlterAction& action) {
  ParseTarget(tokens, action, AlterAction::kSetColumnOptions);
  if (tokens.Accept("SET OPTIONS")) {
    action.column.options = ParseOptionList(tokens);
  } else if (tokens.Accept("SET DATA TYPE")) {
    action.kind = AlterAction::kSetColumnType;
    action.column = ParseColumnSchema(tokens, action.column.name);
  } else if (tokens.Accept("SET DEFAULT")) {
    action.kind = AlterAction::kSetColumnDefault;
    action.column.default_value = ParseWrittenExpression(tokens);
  } else if (tokens.Accept("DROP DEFAULT")) {
    action.kind = AlterAction::kDropColumnDefault;
  } else if (tokens.Accept("DROP NOT NULL")) {
    action.kind = AlterAction::kDropNotNull;
  } else {
    throw tokens.Expected("keyword DROP or keyword SET");
  }
}

void ParseAdd(TokenCursor& tokens, AlterAction& action) {
  if (tokens.At("REPLICA")) throw error::Unsupported("dataset replicas");
  if (AtKeyDefinition(tokens)) {
    action.kind = AlterAction::kAddKey;
    action.key = ParseKeyDefinition(tokens);
    return;
  }
  tokens.Expect("COLUMN");
  action.kind = AlterAction::kAddColumn;
  action.may_skip = tokens.Accept("IF NOT EXISTS");
  action.column = ParseColumnSchema(tokens, tokens.ExpectIdentifier());
}

void ParseDrop(TokenCursor& tokens, AlterAction& action) {
  if (tokens.At("REPLICA")) throw error::Unsupported("dataset replicas");
  if (tokens.Accept("PRIMARY KEY")) {
    action.kind = AlterAction::kDropPrimaryKey;
    action.may_skip = tokens.Accept("IF EXISTS");
  } else if (tokens.Accept("CONSTRAINT")) {
    ParseTarget(tokens, action, AlterAction::kDropConstraint);
  } else {
    tokens.Expect("COLUMN");
    ParseTarget(tokens, action, AlterAction::kDropColumn);
  }
}

AlterAction ParseAction(TokenCursor& tokens) {
  AlterAction action{.position = tokens.position()};
  if (tokens.Accept("SET OPTIONS")) {
    action.options = ParseOptionList(tokens);
  } else if (tokens.Accept("SET DEFAULT COLLATE")) {
    action.kind = AlterAction::kSetDefaultCollation;
    action.collation = tokens.ExpectString();
  } else if (tokens.Accept("RENAME TO")) {
    action.kind = AlterAction::kRenameTo;
    action.new_name = ParseResourcePath(tokens);
  } else if (tokens.Accept("RENAME COLUMN")) {
    ParseTarget(tokens, action, AlterAction::kRenameColumn);
    tokens.Expect("TO");
    action.new_name = {{tokens.ExpectIdentifier()}};
  } else if (tokens.Accept("ALTER COLUMN")) {
    ParseColumnChange(tokens, action);
  } else if (tokens.Accept("ADD")) {
    ParseAdd(tokens, action);
  } else if (tokens.Accept("DROP")) {
    ParseDrop(tokens, action);
  } else {
    throw tokens.Unexpected();
  }
  return action;
}

AlterAction ParseSearchIndexAction(TokenCursor& tokens) {
  AlterAction action{.position = tokens.position()};
  if (tokens.Accept("ADD COLUMN")) {
    action.kind = AlterAction::kAddColumn;
    action.may_skip = tokens.Accept("IF NOT EXISTS");
    action.column.name = ParseIndexColumn(tokens);
  } else if (tokens.Accept("DROP COLUMN")) {
    ParseTarget(tokens, action, AlterAction::kDropColumn);
  } else {
    tokens.Expect("SET OPTIONS");
    action.options = ParseOptionList(tokens);
  }
  return action;
}

ast::Alter ParseAlterIndex(TokenCursor& tokens, ast::Alter alter) {
  alter.if_exists = tokens.Accept("IF EXISTS");
  alter.name = {{tokens.ExpectIdentifier()}};
  alter.table = ParseOnTable(tokens);
  if (alter.kind == ObjectKind::kSearchIndex) {
    alter.actions = tokens.List(ParseSearchIndexAction);
  } else {
    tokens.Expect("REBUILD");
  }
  return alter;
}

bool Allows(ObjectKind kind, AlterAction::Kind action) {
  return kind == ObjectKind::kTable || action == AlterAction::kSetOptions ||
         (kind == ObjectKind::kSchema && action == AlterAction::kSetDefaultCollation) ||
         (kind == ObjectKind::kView && action == AlterAction::kSetColumnOptions);
}

}  // namespace

ast::Alter ParseAlter(TokenCursor& tokens) {
  const Position position = tokens.position();
  ast::Alter alter{ParseObjectKind(tokens, "ALTER")};
  const std::string_view kind = ast::ObjectKindName(alter.kind);
  if (alter.kind == ObjectKind::kSearchIndex || alter.kind == ObjectKind::kVectorIndex) {
    return ParseAlterIndex(tokens, std::move(alter));
  }
  if (alter.kind > ObjectKind::kMaterializedView) {
    throw error::At(position, "ALTER {} is not supported", kind);
  }
  alter.if_exists = tokens.Accept("IF EXISTS");
  alter.name = ParseResourcePath(tokens);
  alter.actions = tokens.List(ParseAction);
  for (const AlterAction& action : alter.actions) {
    if (!Allows(alter.kind, action.kind)) {
      throw error::At(action.position, "ALTER {} does not support this action", kind);
    }
    if (action.kind == AlterAction::kRenameTo && alter.actions.size() > 1) {
      throw error::At(action.position, "RENAME TO cannot be combined with other actions");
    }
  }
  return alter;
}

}  // namespace dremlin::sql

// CREATE for functions, table functions and procedures.
#include "base/ascii.h"
#include "sql/syntax/ddl_parser.h"
#include "sql/syntax/script_parser.h"

namespace dremlin::sql {
namespace {

using ast::CreateRoutine;
using ast::ObjectKind;

// The columns after TABLE, as the fields of a STRUCT.
ast::TypeName ParseTableColumns(TokenCursor& tokens) {
  ast::TypeName type{.name = {"STRUCT", tokens.position()}};
  tokens.Expect("<");
  type.parts = tokens.List([](TokenCursor& cursor) {
    std::string name = cursor.ExpectIdentifier().name;
    ast::TypeName column = ParseType(cursor);
    column.field_name = std::move(name);
    return column;
  });
  tokens.Expect(">");
  return type;
}

bool AtMode(const TokenCursor& tokens) {
  return tokens.At("IN") || ((tokens.At("OUT") || tokens.At("INOUT")) && tokens.AtIdentifier(1) &&
                             !tokens.At(",", 2) && !tokens.At(")", 2));
}

ast::RoutineParameter ParseParameter(TokenCursor& tokens, ObjectKind kind) {
  ast::RoutineParameter parameter;
  if (kind == ObjectKind::kProcedure && AtMode(tokens)) parameter.mode = tokens.Take().value;
  parameter.name = tokens.ExpectIdentifier();
  if (kind == ObjectKind::kTableFunction && (tokens.At("TABLE") || tokens.At("ANY TABLE"))) {
    parameter.is_table = true;
    if (tokens.Accept("TABLE")) {
      parameter.type = ParseTableColumns(tokens);
    } else {
      tokens.Expect("ANY TABLE");
    }
  } else if (!tokens.Accept("ANY TYPE")) {
    parameter.type = ParseType(tokens);
  }
  parameter.not_aggregate =
      kind == ObjectKind::kAggregateFunction && tokens.Accept("NOT AGGREGATE");
  return parameter;
}

void ParseLanguage(TokenCursor& tokens, CreateRoutine& create) {
  if (tokens.At("REMOTE")) throw error::Unsupported("remote functions");
  if (!tokens.Accept("LANGUAGE")) return;
  const ast::Identifier language = tokens.ExpectIdentifier();
  if (EqualsIgnoreCase(language.name, "python")) throw error::Unsupported("Python functions");
  create.is_javascript = EqualsIgnoreCase(language.name, "js");
  if (!create.is_javascript) {
    throw error::At(language.position, "Unsupported function language: {}", language.name);
  }
}

void ParseFunction(TokenCursor& tokens, CreateRoutine& create) {
  if (tokens.Accept("RETURNS")) create.returns = ParseType(tokens);
  if (tokens.Accept("DETERMINISTIC")) {
    create.deterministic = true;
  } else if (tokens.Accept("NOT DETERMINISTIC")) {
    create.deterministic = false;
  }
  ParseLanguage(tokens, create);
  create.options = ParseOptionalOptions(tokens);
  tokens.Expect("AS");
  create.body_position = tokens.Peek(1).position;
  create.body = create.is_javascript ? tokens.ExpectString()
                                     : tokens.Parenthesized(ParseWrittenExpression).text;
  if (create.options.empty()) create.options = ParseOptionalOptions(tokens);
}

void ParseTableFunction(TokenCursor& tokens, CreateRoutine& create) {
  if (tokens.Accept("RETURNS")) {
    tokens.Expect("TABLE");
    create.returns = ParseTableColumns(tokens);
  }
  create.options = ParseOptionalOptions(tokens);
  tokens.Expect("AS");
  create.body_position = tokens.position();
  const size_t mark = tokens.Mark();
  ParseQuery(tokens);
  create.body = tokens.TextSince(mark);
}

void ParseProcedure(TokenCursor& tokens, CreateRoutine& create) {
  if (tokens.At("WITH CONNECTION") || tokens.At("EXTERNAL SECURITY")) {
    throw error::Unsupported("procedures for Apache Spark");
  }
  create.options = ParseOptionalOptions(tokens);
  std::vector<ast::Identifier> variables;
  for (const auto& parameter : create.parameters) variables.push_back(parameter.name);
  create.body_position = tokens.position();
  const size_t mark = tokens.Mark();
  ParseProcedureBody(tokens, variables);
  create.body = tokens.TextSince(mark);
}

}  // namespace

CreateRoutine ParseCreateRoutine(TokenCursor& tokens, ast::CreateHead head) {
  CreateRoutine create{std::move(head)};
  const ObjectKind kind = create.head.kind;
  if (!tokens.Accept("( )")) {
    create.parameters = tokens.ParenthesizedList(
        [kind](TokenCursor& cursor) { return ParseParameter(cursor, kind); });
  }
  if (kind == ObjectKind::kProcedure) {
    ParseProcedure(tokens, create);
  } else if (kind == ObjectKind::kTableFunction) {
    ParseTableFunction(tokens, create);
  } else {
    ParseFunction(tokens, create);
  }
  return create;
}

}  // namespace dremlin::sql

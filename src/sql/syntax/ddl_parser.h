// The parsers of DDL, DCL, EXPORT DATA and LOAD DATA, and of the clauses that these share.
#pragma once

#include "sql/syntax/ddl_tree.h"
#include "sql/syntax/parser.h"

namespace dremlin::sql {

bool AtDdl(const TokenCursor& tokens);
ast::Ddl ParseDdl(TokenCursor& tokens);

// Each of these starts after the object's name.
ast::CreateTable ParseCreateTable(TokenCursor& tokens, ast::CreateHead head);
ast::CreateRoutine ParseCreateRoutine(TokenCursor& tokens, ast::CreateHead head);
// These start after the statement's first words.
ast::Alter ParseAlter(TokenCursor& tokens);
ast::LoadData ParseLoadData(TokenCursor& tokens);

// `verb` is the statement's first word, for the error about a kind that Dremlin lacks.
ast::ObjectKind ParseObjectKind(TokenCursor& tokens, std::string_view verb);
ast::WrittenExpr ParseWrittenExpression(TokenCursor& tokens);
// (name = value, ...), which may be empty.
ast::Options ParseOptionList(TokenCursor& tokens);
ast::Options ParseOptionalOptions(TokenCursor& tokens);
std::optional<std::string> ParseOptionalDefaultCollation(TokenCursor& tokens);
// The name after WITH CONNECTION, if that follows.
std::string ParseOptionalConnection(TokenCursor& tokens);
ast::Path ParseOnTable(TokenCursor& tokens);
// Its options only tune the index, and are left out.
ast::Identifier ParseIndexColumn(TokenCursor& tokens);

// All that follows the name of a column. Keys that it declares go to `keys`, if any may.
ast::ColumnDefinition ParseColumnSchema(TokenCursor& tokens, ast::Identifier name,
                                        std::vector<ast::KeyDefinition>* keys = nullptr);
bool AtKeyDefinition(const TokenCursor& tokens);
ast::KeyDefinition ParseKeyDefinition(TokenCursor& tokens);

}  // namespace dremlin::sql

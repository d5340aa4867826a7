// The parser of scripts. It also checks all that needs no catalog: where variables are declared,
// which labels exist, and how deeply blocks nest.
#pragma once

#include "sql/syntax/script_tree.h"
#include "sql/syntax/token_cursor.h"

namespace dremlin::sql {

// The text of a query job: one or more statements.
ast::Statements ParseScript(std::string_view text);

// A BEGIN ... END block, in which the parameters are variables.
ast::Statement ParseProcedureBody(TokenCursor& tokens,
                                  const std::vector<ast::Identifier>& parameters);
ast::Statement ParseProcedureText(std::string_view text);

}  // namespace dremlin::sql

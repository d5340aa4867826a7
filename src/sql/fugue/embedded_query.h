// Reads a GoogleSQL query out of a script whose statements need no semicolons.
#pragma once

#include "sql/syntax/query_tree.h"
#include "sql/syntax/token_cursor.h"

namespace dremlin::sql::fugue {

// Whether one of the words is there that begin FugueSQL's own statements and clauses.
bool AtVerb(const TokenCursor& tokens, size_t ahead = 0);

// Stops before the next statement, whose first word GoogleSQL would take for an alias.
ast::QueryPtr ParseEmbeddedQuery(TokenCursor& tokens);

}  // namespace dremlin::sql::fugue

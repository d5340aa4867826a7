// The parser of legacy SQL. Each function reads one construct and leaves the cursor after it.
#pragma once

#include "sql/legacy/tree.h"
#include "sql/syntax/token_cursor.h"

namespace dremlin::sql::legacy {

Statement ParseStatement(std::string_view text, std::vector<CodeResource> resources);

Select ParseSelect(TokenCursor& tokens);
Expr ParseExpr(TokenCursor& tokens);
// Names with dots between. It stops before ".*".
Name ParseName(TokenCursor& tokens);
OrderItem ParseOrder(TokenCursor& tokens);

}  // namespace dremlin::sql::legacy

// The parsers of GoogleSQL's names, types, expressions, queries and DML. Each reads one construct
// and leaves the cursor after it.
#pragma once

#include "sql/syntax/dml_tree.h"
#include "sql/syntax/token_cursor.h"

namespace dremlin::sql {

ast::Path ParsePath(TokenCursor& tokens);
// Also takes dashes in the first name, as in my-project.sales.orders.
ast::Path ParseResourcePath(TokenCursor& tokens);
// [AS] name; absent if neither follows.
ast::Identifier ParseOptionalAlias(TokenCursor& tokens);
ast::TypeName ParseType(TokenCursor& tokens);
// Consumes the "<" of ARRAY<, STRUCT< or TABLE<; false if it is "<>", which holds nothing.
bool ParseOpeningAngle(TokenCursor& tokens);

ast::ExprPtr ParseExpression(TokenCursor& tokens);
// An expression that binds tighter than comparisons, for places where IN or AND may follow.
ast::ExprPtr ParseOperand(TokenCursor& tokens);
ast::AliasedExpr ParseAliasedExpression(TokenCursor& tokens);
// A literal, name, call, constructor or parenthesis, without what may follow it.
ast::ExprPtr ParsePrimary(TokenCursor& tokens);
// From the "(" on. `call` has the name, and the first argument if the call is chained.
ast::ExprPtr ParseCall(TokenCursor& tokens, ast::Call call);
ast::Argument ParseArgument(TokenCursor& tokens);
ast::Window ParseWindow(TokenCursor& tokens);
// From ROWS or RANGE on.
ast::Frame ParseFrame(TokenCursor& tokens);
ast::OrderItem ParseOrderItem(TokenCursor& tokens);
// ASC or DESC, and NULLS FIRST or LAST, if either follows.
std::optional<ast::OrderItem> ParseDirection(TokenCursor& tokens);

// Whether a query starts that far ahead, possibly inside parentheses.
bool AtQuery(const TokenCursor& tokens, size_t ahead = 0);
ast::QueryPtr ParseQuery(TokenCursor& tokens);
ast::With ParseWith(TokenCursor& tokens);
ast::Limit ParseLimit(TokenCursor& tokens);
bool AtSetOperator(const TokenCursor& tokens, size_t ahead = 0);
ast::SetOperator ParseSetOperator(TokenCursor& tokens);
ast::PipeOperator ParsePipeOperator(TokenCursor& tokens);

ast::Select ParseSelect(TokenCursor& tokens);
// SELECT and its list, without FROM and the later clauses.
ast::Select ParseSelectHead(TokenCursor& tokens);
// The list may end in a comma.
std::vector<ast::SelectItem> ParseSelectItems(TokenCursor& tokens, bool with_directions = false);
ast::GroupingItem ParseGroupingItem(TokenCursor& tokens);
std::vector<ast::NamedWindow> ParseOptionalWindowClause(TokenCursor& tokens);
// Consumes a comma, and says whether another item follows it.
bool AcceptCommaBeforeItem(TokenCursor& tokens);

ast::FromPtr ParseFrom(TokenCursor& tokens);
ast::FromPtr ParseFromItem(TokenCursor& tokens);
// From the join's keywords on, if they follow. The result has no left side.
std::optional<ast::Join> ParseOptionalJoin(TokenCursor& tokens);
ast::TableCall ParseTableCall(TokenCursor& tokens, ast::Path name);
bool AtTableOperator(const TokenCursor& tokens);
ast::TableOperator ParseTableOperator(TokenCursor& tokens);

bool AtDml(const TokenCursor& tokens);
ast::Dml ParseDml(TokenCursor& tokens);

// For stored text that is one whole query or expression.
ast::QueryPtr ParseQueryText(std::string_view text);
ast::ExprPtr ParseExpressionText(std::string_view text);

}  // namespace dremlin::sql

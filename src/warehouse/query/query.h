// Analyses and runs queries and DML.
#pragma once

#include <memory>

#include "warehouse/context.h"
#include "warehouse/statement_result.h"

namespace dremlin::sql::ast {
struct Dml;
struct Expr;
struct Query;
}  // namespace dremlin::sql::ast

namespace dremlin::warehouse {

// An analysed query. Whenever it runs, it reads its tables as they were when it was prepared.
class PreparedQuery {
 public:
  // With `columns`, the query must have as many, and each is coerced to its field's type.
  PreparedQuery(const Context& context, const sql::ast::Query& query,
                const Schema* columns = nullptr);

  // Unnamed columns are f0_, f1_ and so on. Repeated names are left as they are.
  const Schema& schema() const;
  // Charges the job, and runs. In a dry run the result has no rows.
  std::shared_ptr<const Result> Run() const;
};

// A SELECT statement. If it is all of the job, the query cache and the job's destination apply.
StatementResult RunQuery(const Context& context, const sql::ast::Query& query);
// INSERT, UPDATE, DELETE or MERGE.
StatementResult RunDml(const Context& context, const sql::ast::Dml& statement);
// The expression may hold subqueries. With `type`, it is coerced to that.
Value Evaluate(const Context& context, const sql::ast::Expr& expression,
               const std::optional<Type>& type = std::nullopt);

}  // namespace dremlin::warehouse

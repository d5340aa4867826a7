// Multi-statement transactions. One reads the catalog and the rows as they were when it began, and
// keeps its DML in private tables until it commits.
#pragma once

#include <memory>
#include <string>

#include "warehouse/context.h"

namespace dremlin::warehouse {

// Put it in Context::transaction. To roll it back, let go of it.
std::shared_ptr<Transaction> BeginTransaction(const Context& context);
// Commits Context::transaction, or throws if another job has changed the same rows' table.
// Either way the transaction is over, and the caller lets go of it.
void CommitTransaction(const Context& context);

}  // namespace dremlin::warehouse

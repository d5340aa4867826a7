// Runs the GoogleSQL text of a query job, be it one statement or a script.
#pragma once

#include <string_view>

#include "warehouse/context.h"
#include "warehouse/statement_result.h"

namespace dremlin::warehouse {

StatementResult RunStatements(const Context& context, std::string_view text);

// The dataset that `_SESSION` stands for in the context's session. It is made on first use.
DatasetName SessionDataset(const Context& context);

}  // namespace dremlin::warehouse

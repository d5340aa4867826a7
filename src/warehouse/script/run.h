// Runs the GoogleSQL text of a query job, be it one statement or a script.
#pragma once

#include <string_view>

#include "warehouse/context.h"
#include "warehouse/statement_result.h"

namespace dremlin::warehouse {

namespace script {
class State;
}

StatementResult RunStatements(const Context& context, std::string_view text);

// That of the context's session, or a new one. A dry run gets a copy of its session's.
std::shared_ptr<script::State> StateOf(const Context& context);

// The dataset that `_SESSION` stands for in the context's session. It is made on first use.
DatasetName SessionDataset(const Context& context);

}  // namespace dremlin::warehouse

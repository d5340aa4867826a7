// Runs the GoogleSQL text of a query job, be it one statement or a script.
#pragma once

#include <string_view>

#include "warehouse/context.h"
#include "warehouse/statement_result.h"

namespace dremlin::warehouse {

StatementResult RunStatements(const Context& context, std::string_view text);

}  // namespace dremlin::warehouse

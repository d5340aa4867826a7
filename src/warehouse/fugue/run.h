// Runs the FugueSQL text of a query job.
#pragma once

#include <string_view>

#include "warehouse/context.h"
#include "warehouse/statement_result.h"

namespace dremlin::warehouse::fugue {

// The text's template is already expanded. The result has the last rows of the script, and in
// its statistics dremlinPrints, dremlinCharts and dremlinYields.
StatementResult RunScript(const Context& context, std::string_view text);

}  // namespace dremlin::warehouse::fugue

// BigQuery's own procedures, whose names start with "BQ.". All their arguments are strings.
#pragma once

#include <span>

#include "sql/syntax/expression_tree.h"
#include "warehouse/context.h"

namespace dremlin::warehouse::script {

bool IsSystemProcedure(const sql::ast::Path& name);
void CallSystemProcedure(const Context& context, const sql::ast::Path& name,
                         std::span<const Value> arguments);

}  // namespace dremlin::warehouse::script

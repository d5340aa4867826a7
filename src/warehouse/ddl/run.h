// Runs a statement of DDL or DCL, EXPORT DATA or LOAD DATA.
#pragma once

#include "sql/syntax/ddl_tree.h"
#include "warehouse/ddl/temporaries.h"
#include "warehouse/statement_result.h"

namespace dremlin::warehouse::ddl {

StatementResult Run(const Context& context, const sql::ast::Ddl& statement,
                    Temporaries& temporaries);

}  // namespace dremlin::warehouse::ddl

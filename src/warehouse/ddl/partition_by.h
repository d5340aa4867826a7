// The expression of PARTITION BY as a partitioning, and back.
#pragma once

#include "sql/syntax/expression_tree.h"
#include "warehouse/context.h"

namespace dremlin::warehouse::ddl {

Partitioning PartitioningOf(const Context& context, const sql::ast::Expr& expression,
                            const Table& table);

// The table must be partitioned.
std::string PartitionByText(const Table& table);

}  // namespace dremlin::warehouse::ddl

// A series of dry runs, each of which sees the datasets, tables and routines that those before it
// would have made.
#pragma once

#include <functional>

#include "warehouse/context.h"

namespace dremlin::sql::ast {
struct Query;
}

namespace dremlin::warehouse {

// For one job at a time.
struct Rehearsal {
  Catalog catalog;
  // If set, it is told of each table and view that a query defines, once that is in the catalog.
  std::function<void(const Context&, const TableName&, const sql::ast::Query&)> on_defined;
};

}  // namespace dremlin::warehouse

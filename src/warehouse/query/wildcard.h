// Wildcard tables, such as `logs.day_*`: the union of all tables whose names start alike.
#pragma once

#include <memory>

#include "engine/duckdb/storage/stored_source.h"
#include "warehouse/context.h"

namespace dremlin::warehouse {

// The name ends in "*". The schema is that of the table that was created last.
std::shared_ptr<storage::StoredSource> WildcardSource(const Context& context,
                                                      const Catalog& catalog,
                                                      const TableName& pattern);

}  // namespace dremlin::warehouse

// Tables whose rows are read from files by each query.
#pragma once

#include <memory>

#include "formats/file_source.h"
#include "warehouse/context.h"

namespace dremlin::warehouse {

// Checks the configuration. Unless the table declares a schema, its files must be there.
Schema ExternalSchema(const Context& context, const Table& table);

std::shared_ptr<const formats::FileSource> OpenExternalTable(const Context& context,
                                                             const Table& table);

}  // namespace dremlin::warehouse

// Queries and views in legacy SQL.
#pragma once

#include "warehouse/query/query.h"

namespace dremlin::warehouse {

StatementResult RunLegacyQuery(const Context& context, const QueryJob& job);

// Its records and repeated fields are not flattened.
PreparedQuery PrepareLegacyView(const Context& context, const ViewDefinition& view);

}  // namespace dremlin::warehouse

// What a query costs by BigQuery's rules: the logical size of the columns and partitions it reads.
#pragma once

#include "sql/plan/relation.h"
#include "warehouse/context.h"
#include "warehouse/jobs/job.h"

namespace dremlin::warehouse {

// Also narrows the query's scans to the partitions that it needs. DML that removes rows
// `rewrites_target`, whose touched partitions then count in full.
Cost PruneAndPrice(const Context& context, const sql::plan::Query& query,
                   bool rewrites_target = false);

// Adds the cost to the context's job, if there is one. Throws if that may not bill so much.
void Charge(const Context& context, const Cost& cost);

}  // namespace dremlin::warehouse

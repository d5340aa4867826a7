// The table `t$__PARTITIONS_SUMMARY__`, which REST and legacy SQL have for each partitioned table.
#pragma once

#include <memory>

#include "warehouse/context.h"
#include "warehouse/query/result.h"

namespace dremlin::warehouse {

inline constexpr std::string_view kPartitionsSummaryId = "__PARTITIONS_SUMMARY__";

std::shared_ptr<const Result> PartitionsSummary(const Context& context, const Table& table);

}  // namespace dremlin::warehouse

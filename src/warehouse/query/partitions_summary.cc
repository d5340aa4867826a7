#include "warehouse/query/partitions_summary.h"

#include "warehouse/information_schema/view.h"

namespace dremlin::warehouse {

// When a partition was created is not kept, so those columns are NULL.
std::shared_ptr<const Result> PartitionsSummary(const Context& context, const Table& table) {
  if (!table.is_partitioned()) {
    throw error::Invalid(
        "Cannot read partition information from a table that is not partitioned: {}",
        table.name.ToString());
  }
  const Schema schema = {{"project_id"},
                         {"dataset_id"},
                         {"table_id"},
                         {"partition_id"},
                         {"creation_time", kInt64},
                         {"creation_timestamp", kTimestamp},
                         {"last_modified_time", kInt64},
                         {"last_modified_timestamp", kTimestamp}};
  information_schema::Rows rows(TypesOf(schema));
  for (const auto& [key, partition] : table.stored.partitions()) {
    if (partition.rows == 0 || table.HasExpired(key)) continue;
    rows.Add(information_schema::NameOf(table.name),
             {PartitionId(table.partitioning, key), nullptr, nullptr,
              partition.modified_micros / 1000, partition.modified_micros});
  }
  auto result = std::make_shared<Result>(schema, context.warehouse->objects());
  for (const auto& batch : rows.Finish()) result->Append(batch->columns(), batch->rows());
  return result;
}

}  // namespace dremlin::warehouse

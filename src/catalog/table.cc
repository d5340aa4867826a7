#include "catalog/table.h"

namespace dremlin {

std::string_view TableKindName(TableKind kind) {
  constexpr std::array<std::string_view, 5> kNames = {"TABLE", "VIEW", "MATERIALIZED_VIEW",
                                                      "SNAPSHOT", "EXTERNAL"};
  return kNames[static_cast<size_t>(kind)];
}

const PartitionMap& StoredRows::partitions() const {
  static const PartitionMap kNone;
  return partition_map ? *partition_map : kNone;
}

void Table::AddColumn(Field field) {
  schema.push_back(std::move(field));
  column_ids.push_back(next_column_id++);
}

void Table::DropColumn(size_t index) {
  schema.erase(schema.begin() + index);
  column_ids.erase(column_ids.begin() + index);
}

int64_t Table::RowCount() const {
  int64_t rows = 0;
  for (const auto& [key, partition] : stored.partitions()) rows += partition.rows;
  return rows;
}

int64_t Table::LogicalBytes(const PartitionStatistics& partition) const {
  int64_t bytes = 0;
  for (const ColumnId column : column_ids) bytes += partition.Bytes(column);
  return bytes;
}

int64_t Table::LogicalBytes() const {
  int64_t bytes = 0;
  for (const auto& [key, partition] : stored.partitions()) bytes += LogicalBytes(partition);
  return bytes;
}

}  // namespace dremlin

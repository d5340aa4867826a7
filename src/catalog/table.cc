#include "catalog/table.h"

#include "base/clock.h"
#include "catalog/table_history.h"

namespace dremlin {

std::string_view TableKindName(TableKind kind) {
  constexpr std::array<std::string_view, 5> kNames = {"TABLE", "VIEW", "MATERIALIZED_VIEW",
                                                      "SNAPSHOT", "EXTERNAL"};
  return kNames[static_cast<size_t>(kind)];
}

std::span<const int64_t> PartitionStatistics::LeafBytes(ColumnId column) const {
  if (static_cast<size_t>(column) >= leaf_bytes->size()) return {};
  return (*leaf_bytes)[column];
}

int64_t PartitionStatistics::Bytes(ColumnId column) const {
  const std::span<const int64_t> leaves = LeafBytes(column);
  return std::reduce(leaves.begin(), leaves.end());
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

void Table::SetSchema(Schema fields) {
  std::vector<ColumnId> ids;
  for (const Field& field : fields) {
    const std::optional<size_t> earlier = FindField(schema, field.name);
    ids.push_back(earlier && *earlier < column_ids.size() ? column_ids[*earlier]
                                                          : next_column_id++);
  }
  schema = std::move(fields);
  column_ids = std::move(ids);
}

bool Table::HasExpired(PartitionKey partition) const {
  return partition_expiration_ms && HasExpiredAt(*this, partition, NowMicros());
}

int64_t Table::RowCount() const {
  int64_t rows = 0;
  for (const auto& [key, partition] : stored.partitions()) {
    if (!HasExpired(key)) rows += partition.rows;
  }
  return rows;
}

int64_t Table::LogicalBytes(const PartitionStatistics& partition) const {
  int64_t bytes = 0;
  for (const ColumnId column : column_ids) bytes += partition.Bytes(column);
  return bytes;
}

int64_t Table::LogicalBytes() const {
  int64_t bytes = 0;
  for (const auto& [key, partition] : stored.partitions()) {
    if (!HasExpired(key)) bytes += LogicalBytes(partition);
  }
  return bytes;
}

}  // namespace dremlin

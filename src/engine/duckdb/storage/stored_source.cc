#include "engine/duckdb/storage/stored_source.h"

#include "sql/plan/build.h"

namespace dremlin::storage {

Field FieldOf(Pseudocolumn pseudocolumn) {
  switch (pseudocolumn) {
    case Pseudocolumn::kPartitionTime:
      return Field::Of("_PARTITIONTIME", kTimestamp);
    case Pseudocolumn::kPartitionDate:
      return Field::Of("_PARTITIONDATE", kDate);
    case Pseudocolumn::kTableSuffix:
      return Field::Of("_TABLE_SUFFIX", kString);
    case Pseudocolumn::kChangeType:
      return Field::Of("_CHANGE_TYPE", kString);
    case Pseudocolumn::kChangeTimestamp:
      return Field::Of("_CHANGE_TIMESTAMP", kTimestamp);
    case Pseudocolumn::kChangeIsForUpdate:
      return Field::Of("_CHANGE_IS_FOR_UPDATE", kBool);
    case Pseudocolumn::kRowId:
      break;
  }
  return Field::Of("", kInt64);
}

TableSlice TableSlice::Of(TablePtr table) {
  TableSlice slice{.table = std::move(table)};
  for (const auto& [key, partition] : slice.table->stored.partitions()) {
    if (!slice.table->HasExpired(key)) slice.partitions.push_back(key);
  }
  return slice;
}

sql::plan::Query ScanOf(std::shared_ptr<const sql::plan::TableSource> source,
                        const std::vector<Type>& types) {
  sql::plan::ColumnFactory factory;
  sql::plan::Scan scan{.source = std::move(source)};
  sql::plan::Query query;
  for (const Type& type : types) {
    query.columns.push_back(factory.New(type));
    scan.outputs.push_back({query.columns.back(), scan.outputs.size()});
  }
  query.relation = sql::plan::Over({}, std::move(scan));
  return query;
}

sql::plan::Query ScanOf(std::shared_ptr<const RowSource> rows) {
  auto source = std::make_shared<sql::plan::TableSource>();
  source->rows = std::move(rows);
  return ScanOf(source, source->rows->ColumnTypes());
}

}  // namespace dremlin::storage

// Says which stored rows a plan's scan reads.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "catalog/catalog.h"
#include "sql/plan/relation.h"

namespace dremlin::storage {

enum class Pseudocolumn {
  kPartitionTime,
  kPartitionDate,
  kTableSuffix,
  kRowId,
  kChangeType,
  kChangeTimestamp,
  kChangeIsForUpdate,
};

Field FieldOf(Pseudocolumn pseudocolumn);

// Some partitions of one table.
struct TableSlice {
  // Has every partition that has not expired.
  static TableSlice Of(TablePtr table);

  TablePtr table;
  std::vector<PartitionKey> partitions;  // In order.
  std::string suffix;                    // Of a table that a wildcard matches.
  int64_t removals_id = 0;               // Names the rows that a transaction has removed, if any.
};

struct StoredSource final : sql::plan::TableSource {
  // For APPENDS and CHANGES: the commits from the start, up to but not at the end.
  struct History {
    bool only_appends = false;
    int64_t start_micros = 0;
    int64_t end_micros = 0;
  };

  // The slices' columns are matched to these by name. The pseudocolumns come after them.
  Schema schema;
  std::vector<Pseudocolumn> pseudocolumns;
  std::vector<TableSlice> slices;
  std::optional<double> sample_percent;
  std::optional<History> history;
  bool names_partition = false;  // By a decorator, which counts as a partition filter.
  // Those parts of the slices that the query can use, once it has been pruned.
  mutable std::optional<std::vector<TableSlice>> pruned;
};

// A query of all the columns of a source.
sql::plan::Query ScanOf(std::shared_ptr<const sql::plan::TableSource> source,
                        const std::vector<Type>& types);
sql::plan::Query ScanOf(std::shared_ptr<const RowSource> rows);

}  // namespace dremlin::storage

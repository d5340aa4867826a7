#include "warehouse/query/cost.h"

#include "base/limits.h"
#include "engine/duckdb/storage/layout.h"
#include "warehouse/query/environment.h"
#include "warehouse/query/pruning.h"

namespace dremlin::warehouse {
namespace {

namespace plan = sql::plan;
using storage::StoredSource;

constexpr auto kBillingUnit = static_cast<int64_t>(limits::kMebibyte);
constexpr int64_t kLeastBilledForTable = 10 * kBillingUnit;

// Counts each column of each partition once, however many scans read it.
class Meter {
 public:
  void Count(const Table& table, std::span<const PartitionKey> partitions,
             std::span<const ColumnId> columns, double fraction) {
    cost_.tables.insert(table.name);
    for (const PartitionKey key : partitions) {
      const PartitionStatistics& partition = table.stored.partitions().at(key);
      const auto [counted, is_new] = counted_.try_emplace({table.stored.id, key});
      if (is_new && table.is_partitioned() && partition.rows > 0) ++cost_.partitions;
      counted->second.resize(std::max<size_t>(counted->second.size(), table.next_column_id));
      for (const ColumnId column : columns) {
        if (counted->second[column]) continue;
        counted->second[column] = true;
        cost_.bytes_processed +=
            std::llround(static_cast<double>(partition.Bytes(column)) * fraction);
      }
    }
  }

  void Count(const UnstoredSource& source) {
    if (!source.name.dataset.empty()) cost_.tables.insert(source.name);
    cost_.bytes_processed += source.bytes;
  }

  Cost Total() && {
    if (cost_.bytes_processed > 0) {
      cost_.bytes_billed =
          std::max((cost_.bytes_processed + kBillingUnit - 1) / kBillingUnit * kBillingUnit,
                   kLeastBilledForTable * std::max<int64_t>(std::ssize(cost_.tables), 1));
    }
    return std::move(cost_);
  }

 private:
  Cost cost_;
  std::map<std::pair<int64_t, PartitionKey>, std::vector<bool>> counted_;
};

std::vector<ColumnId> ColumnsRead(const StoredSource& source, const plan::Scan& scan,
                                  const Table& table, bool rewrites_target) {
  if (rewrites_target &&
      std::ranges::count(source.pseudocolumns, storage::Pseudocolumn::kRowId) > 0) {
    return table.column_ids;
  }
  std::vector<ColumnId> columns;
  for (const plan::Scan::Output& output : scan.outputs) {
    if (output.index >= source.schema.size()) continue;
    if (const auto index = FindField(table.schema, source.schema[output.index].name)) {
      columns.push_back(table.column_ids[*index]);
    }
  }
  return columns;
}

// A sample reads whole blocks, and at least one.
double SampledFraction(const StoredSource& source, const Table& table) {
  if (!source.sample_percent) return 1;
  int64_t blocks = 0;
  for (const auto& [key, partition] : table.stored.partitions()) {
    blocks += (partition.rows + storage::kRowsInBlock - 1) / storage::kRowsInBlock;
  }
  return std::max(*source.sample_percent / 100,
                  1 / static_cast<double>(std::max<int64_t>(blocks, 1)));
}

// Scans that share a source read all that any of them needs.
void Widen(std::vector<PartitionKey>& partitions, const std::vector<PartitionKey>& more) {
  std::vector<PartitionKey> both;
  std::ranges::set_union(partitions, more, std::back_inserter(both));
  partitions = std::move(both);
}

}  // namespace

Cost PruneAndPrice(const Context& context, const plan::Query& query, bool rewrites_target) {
  Meter meter;
  std::set<const plan::TableSource*> seen;
  for (const plan::TableRead& read : plan::TableReads(query)) {
    const bool is_new = seen.insert(read.scan->source.get()).second;
    if (const auto* unstored = dynamic_cast<const UnstoredSource*>(read.scan->source.get())) {
      if (is_new) meter.Count(*unstored);
    }
    const auto* source = dynamic_cast<const StoredSource*>(read.scan->source.get());
    if (source == nullptr) continue;
    if (is_new) {
      source->pruned = source->slices;
      for (storage::TableSlice& slice : *source->pruned) slice.partitions.clear();
    }
    const KeptPartitions kept = Prune(context, *source, read);
    for (size_t i = 0; i < kept.size(); ++i) {
      if (!kept[i]) continue;
      const Table& table = *source->slices[i].table;
      meter.Count(table, *kept[i], ColumnsRead(*source, *read.scan, table, rewrites_target),
                  SampledFraction(*source, table));
      Widen((*source->pruned)[i].partitions, *kept[i]);
    }
  }
  return std::move(meter).Total();
}

void Charge(const Context& context, const Cost& cost) {
  if (context.job != nullptr) context.job->Charge(cost);
}

}  // namespace dremlin::warehouse

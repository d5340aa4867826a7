#include "warehouse/query/cost.h"

#include "base/limits.h"
#include "catalog/column_values.h"
#include "engine/duckdb/storage/layout.h"
#include "warehouse/external/external_source.h"
#include "warehouse/query/environment.h"
#include "warehouse/query/pruning.h"
#include "warehouse/query/used_leaves.h"

namespace dremlin::warehouse {
namespace {

namespace plan = sql::plan;
using storage::StoredSource;

constexpr auto kBillingUnit = static_cast<int64_t>(limits::kMebibyte);
constexpr int64_t kLeastBilledForTable = 10 * kBillingUnit;

using Leaf = std::pair<ColumnId, size_t>;

// Both are in order.
template <typename T>
void Widen(std::vector<T>& set, const std::vector<T>& more) {
  std::vector<T> both;
  std::ranges::set_union(set, more, std::back_inserter(both));
  set = std::move(both);
}

// Counts each leaf of each partition once, however many scans read it.
class Meter {
 public:
  // `leaves` are in order.
  void Count(const Table& table, std::span<const PartitionKey> partitions,
             const std::vector<Leaf>& leaves, double fraction) {
    cost_.tables.insert(table.name);
    for (const PartitionKey key : partitions) {
      const PartitionStatistics& partition = table.stored.partitions().at(key);
      auto [entry, is_new] = counted_.try_emplace({table.stored.id, key});
      if (is_new && table.is_partitioned() && partition.rows > 0) ++cost_.partitions;
      int64_t bytes = 0;
      for (const Leaf& leaf : leaves) {
        const std::span<const int64_t> sizes = partition.LeafBytes(leaf.first);
        if (leaf.second < sizes.size() && !std::ranges::binary_search(entry->second, leaf)) {
          bytes += sizes[leaf.second];
        }
      }
      cost_.bytes_processed += std::llround(static_cast<double>(bytes) * fraction);
      Widen(entry->second, leaves);
    }
  }

  void Count(const TableName& name, int64_t bytes) {
    if (!name.dataset.empty()) cost_.tables.insert(name);
    cost_.bytes_processed += bytes;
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
  std::map<std::pair<int64_t, PartitionKey>, std::vector<Leaf>> counted_;
};

// Says which leaves the scans of one query read.
class LeafFinder {
 public:
  LeafFinder(const plan::Query& query, bool rewrites_target)
      : query_(query), rewrites_target_(rewrites_target) {}

  std::vector<Leaf> LeavesRead(const StoredSource& source, const plan::Scan& scan,
                               const Table& table) {
    std::set<Leaf> leaves;
    const auto add_whole = [&](size_t index) {
      const size_t count = LeafCount(table.schema[index].type());
      for (size_t leaf = 0; leaf < count; ++leaf) leaves.emplace(table.column_ids[index], leaf);
    };
    if (rewrites_target_ &&
        std::ranges::count(source.pseudocolumns, storage::Pseudocolumn::kRowId) > 0) {
      for (size_t index = 0; index < table.schema.size(); ++index) add_whole(index);
    }
    for (const auto& [column, output] : scan.outputs) {
      if (output >= source.schema.size()) continue;
      const std::optional<size_t> index = FindField(table.schema, source.schema[output].name);
      if (!index) continue;
      if (table.schema[*index].kind != kStruct || table.schema[*index].type() != column.type) {
        add_whole(*index);
        continue;
      }
      if (!used_) used_.emplace(query_);
      for (const size_t leaf : used_->Of(column)) leaves.emplace(table.column_ids[*index], leaf);
    }
    return {leaves.begin(), leaves.end()};
  }

 private:
  const plan::Query& query_;
  bool rewrites_target_;
  std::optional<UsedLeaves> used_;
};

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

}  // namespace

Cost PruneAndPrice(const Context& context, const plan::Query& query, bool rewrites_target) {
  Meter meter;
  LeafFinder leaves(query, rewrites_target);
  std::set<const plan::TableSource*> seen;
  for (const plan::TableRead& read : plan::TableReads(query)) {
    const bool is_new = seen.insert(read.scan->source.get()).second;
    if (const auto* unstored = dynamic_cast<const UnstoredSource*>(read.scan->source.get())) {
      if (is_new) meter.Count(unstored->name, unstored->bytes);
    }
    if (const auto* external = dynamic_cast<const ExternalSource*>(read.scan->source.get())) {
      if (is_new) external->SelectNothing();
      meter.Count(external->name(), external->SelectAlso(context, read));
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
      meter.Count(table, *kept[i], leaves.LeavesRead(*source, *read.scan, table),
                  SampledFraction(*source, table));
      // Scans that share a source read all that any of them needs.
      Widen((*source->pruned)[i].partitions, *kept[i]);
    }
  }
  return std::move(meter).Total();
}

void Charge(const Context& context, const Cost& cost) {
  if (context.job != nullptr) context.job->Charge(cost);
}

}  // namespace dremlin::warehouse

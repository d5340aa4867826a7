#include "warehouse/query/pruning.h"

#include "base/ascii.h"
#include "engine/duckdb/storage/database.h"
#include "sql/plan/build.h"
#include "types/calendar.h"
#include "warehouse/query/bounds_condition.h"

namespace dremlin::warehouse {
namespace {

namespace plan = sql::plan;
using storage::Pseudocolumn;
using storage::StoredSource;

std::optional<Pseudocolumn> PseudocolumnOf(const StoredSource& source, size_t index) {
  if (index < source.schema.size()) return std::nullopt;
  return source.pseudocolumns[index - source.schema.size()];
}

std::vector<bool> MatchingSuffixes(const Context& context, const StoredSource& source,
                                   const plan::TableRead& read) {
  std::vector<KnownColumn> known;
  for (const auto& [column, index] : read.scan->outputs) {
    if (PseudocolumnOf(source, index) == Pseudocolumn::kTableSuffix)
      known.push_back({column, true});
  }
  const auto write = [&](size_t slice, size_t /*column*/, Output least, Output greatest) {
    least.Set(source.slices[slice].suffix);
    greatest.Set(source.slices[slice].suffix);
  };
  return MayMatch(context, read.conditions, known, source.slices.size(), write)
      .value_or(std::vector<bool>(source.slices.size(), true));
}

std::vector<KnownColumn> PartitionColumns(const StoredSource& source, const plan::Scan& scan,
                                          const Partitioning& partitioning) {
  const auto* time = std::get_if<TimePartitioning>(&partitioning);
  std::vector<KnownColumn> known;
  for (const auto& [column, index] : scan.outputs) {
    if (const std::optional<Pseudocolumn> pseudocolumn = PseudocolumnOf(source, index)) {
      if (IsByIngestionTime(partitioning) && (pseudocolumn == Pseudocolumn::kPartitionTime ||
                                              pseudocolumn == Pseudocolumn::kPartitionDate)) {
        known.push_back({column, true});
      }
    } else if (EqualsIgnoreCase(source.schema[index].name, PartitionColumn(partitioning))) {
      known.push_back(
          {column, time != nullptr && time->unit == PartitionUnit::kDay && column.type.is(kDate)});
    }
  }
  return known;
}

void WriteBound(int64_t bound, Output out) {
  out.type().is(kDate) ? out.Set(DateOf(Datetime{bound})) : out.Set(bound);
}

Error MissingFilter(const Table& table) {
  return error::InvalidQuery(
      "Cannot query over table '{}.{}.{}' without a filter over column(s) '{}' that can be used "
      "for "
      "partition elimination",
      table.name.project, table.name.dataset, table.name.table,
      IsByIngestionTime(table.partitioning)
          ? "_PARTITION_LOAD_TIME', '_PARTITIONDATE', '_PARTITIONTIME"
          : PartitionColumn(table.partitioning));
}

std::vector<PartitionKey> MatchingPartitions(const Context& context, const StoredSource& source,
                                             const storage::TableSlice& slice,
                                             const plan::TableRead& read) {
  const Table& table = *slice.table;
  const std::vector<PartitionKey>& keys = slice.partitions;
  if (!table.is_partitioned()) return keys;
  const auto write = [&](size_t i, size_t /*column*/, Output least, Output greatest) {
    if (keys[i] >= kUnpartitioned) {
      least.SetNull();
      greatest.SetNull();
    } else {
      WriteBound(keys[i], least);
      WriteBound(PartitionEnd(table.partitioning, keys[i]) - 1, greatest);
    }
  };
  const std::optional<std::vector<bool>> matches =
      MayMatch(context, read.conditions, PartitionColumns(source, *read.scan, table.partitioning),
               keys.size(), write);
  if (!matches && table.require_partition_filter && !source.history && !source.names_partition)
    throw MissingFilter(table);
  std::vector<PartitionKey> kept;
  for (size_t i = 0; i < keys.size(); ++i) {
    // The values outside the partitioned range have no bounds.
    if (!matches || (*matches)[i] || keys[i] == kUnpartitioned) kept.push_back(keys[i]);
  }
  return kept;
}

}  // namespace

std::optional<std::vector<bool>> MayMatch(const Context& context,
                                          const std::vector<plan::ExprPtr>& conditions,
                                          const std::vector<KnownColumn>& known,
                                          size_t candidate_count, const BoundsWriter& write) {
  // The analyzer's ids are positive.
  plan::Scan scan{.outputs = {{{-1, kInt64}, 0}}};
  std::vector<Type> types = {kInt64};
  std::vector<BoundedColumn> bounded;
  for (const auto& [column, is_exact] : known) {
    const plan::Column greatest{-1 - static_cast<int>(types.size()), column.type};
    bounded.push_back({column, is_exact ? column : greatest});
    scan.outputs.push_back({column, types.size()});
    scan.outputs.push_back({greatest, types.size() + 1});
    types.insert(types.end(), 2, column.type);
  }
  const plan::ExprPtr condition = BoundsCondition(conditions, bounded);
  if (!condition) return std::nullopt;
  std::vector<bool> matches(candidate_count);
  if (candidate_count == 0) return matches;

  auto batch = std::make_shared<Batch>(types, candidate_count);
  for (size_t row = 0; row < candidate_count; ++row) {
    batch->writer(0).Set(row, static_cast<int64_t>(row));
    for (size_t i = 1; i < types.size(); i += 2) {
      write(row, i / 2, {batch->writer(i), row}, {batch->writer(i + 1), row});
    }
  }
  batch->Finish(candidate_count);
  auto source = std::make_shared<plan::TableSource>();
  source->rows = SourceOfBatches(types, {batch});
  scan.source = std::move(source);
  const plan::Column index = scan.outputs[0].column;
  const plan::Query query{plan::Over({plan::Over({}, std::move(scan))}, plan::Filter{condition}),
                          {index}};
  try {
    context.warehouse->database().Run(query, context.stop_token(),
                                      [&](std::span<const ColumnView> columns, size_t count) {
                                        for (size_t row = 0; row < count; ++row)
                                          matches[columns[0].Get<int64_t>(row)] = true;
                                      });
  } catch (const Error& error) {
    // A bound need not be a value of any row, so whether the query fails is for its own run to say.
    if (error.reason() != Reason::kInvalidQuery) throw;
    matches.assign(candidate_count, true);
  }
  return matches;
}

KeptPartitions Prune(const Context& context, const StoredSource& source,
                     const plan::TableRead& read) {
  const auto never_holds = [](const plan::ExprPtr& condition) {
    return condition->As<Value>() != nullptr && !plan::IsTrue(condition);
  };
  if (std::ranges::any_of(read.conditions, never_holds)) {
    return {source.slices.size(), std::vector<PartitionKey>{}};
  }
  const std::vector<bool> is_read = MatchingSuffixes(context, source, read);
  KeptPartitions kept(source.slices.size());
  for (size_t i = 0; i < kept.size(); ++i) {
    if (is_read[i]) kept[i] = MatchingPartitions(context, source, source.slices[i], read);
  }
  return kept;
}

}  // namespace dremlin::warehouse

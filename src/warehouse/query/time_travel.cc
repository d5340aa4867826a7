#include "warehouse/query/time_travel.h"

#include "catalog/table_history.h"
#include "engine/duckdb/storage/database.h"
#include "types/number_text.h"
#include "warehouse/access/rights.h"
#include "warehouse/ddl/row_access.h"

namespace dremlin::warehouse {
namespace {

void CheckInWindow(const Context& context, const TableName& name, int64_t micros) {
  const int64_t earliest = StartOfWindow(context, name.parent());
  if (micros >= earliest) return;
  throw error::Invalid("Invalid time travel timestamp {} for table {}. Cannot read before {}",
                       micros / 1000, name.ToString(), earliest / 1000);
}

// A name may once have been that of a table, or of a dataset, on which the caller had no rights.
void CheckMayReadPast(const Context& context, const TablePtr& current, const Table& past,
                      int64_t micros) {
  const DatasetName dataset = past.name.parent();
  if (micros < context.catalog().GetDataset(dataset)->metadata.creation_micros) {
    context.caller().RequireRole(Role::kAdmin, "read a dataset from before it was created");
  }
  if (!current || current->metadata.creation_micros != past.metadata.creation_micros) {
    access::Require(context, access::Level::kRead, dataset);
  }
  if (current) ddl::RequireAllRows(context, *current);
  ddl::RequireAllRowsSince(context, past);
}

std::pair<int64_t, int64_t> SpanOf(const Context& context, const Table& table,
                                   const sql::TableRequest::History& request) {
  const std::string_view function = request.only_appends ? "APPENDS" : "CHANGES";
  if (table.kind != TableKind::kTable) {
    throw error::InvalidQuery("{} is not supported for {}, which has type {}", function,
                              table.name.ToString(), TableKindName(table.kind));
  }
  if (context.transaction)
    throw error::InvalidQuery("{} is not supported in a transaction", function);
  const int64_t start =
      std::max(request.start.value_or(Timestamp{}).micros, table.metadata.creation_micros);
  const int64_t end = request.end ? request.end->micros : NowMicros();
  CheckInWindow(context, table.name, start);
  if (request.start && request.start->micros > end) {
    throw error::InvalidQuery("The start_timestamp of {} must not be after its end_timestamp",
                              function);
  }
  if (!request.only_appends && !KeepsChangeHistory(table)) {
    throw error::InvalidQuery(
        "Change history is not enabled for table {}; set the option "
        "enable_change_history",
        table.name.ToString());
  }
  if (!request.only_appends && end - start > kMicrosPerDay) {
    throw error::InvalidQuery("The time range of CHANGES must be at most one day");
  }
  return {start, end};
}

// A scan matches columns by name. So does a version that has no id in common with the table, as
// when a job of release 0.1.0 overwrote it.
TablePtr NamedAs(const Table& table, Table version) {
  if (std::ranges::find_first_of(version.column_ids, table.column_ids) !=
      version.column_ids.end()) {
    version.schema = WithPresentNames(std::move(version.schema), version.column_ids, table);
  }
  return std::make_shared<const Table>(std::move(version));
}

}  // namespace

int64_t StartOfWindow(const Context& context, const DatasetName& dataset) {
  return context.start_micros -
         context.catalog().GetDataset(dataset)->max_time_travel_hours * kMicrosPerHour;
}

int64_t DecoratorTime(const Context& context, const TableName& name, const std::string& text) {
  const Checked<int64_t> millis = ParseInt64(text);
  const int64_t now = NowMillis();
  if (!millis || *millis < -now || *millis > 2 * now) {
    throw error::Invalid("Invalid table decorator @{}", text);
  }
  // A commit later in the same millisecond counts, since lastModifiedTime is rounded down.
  if (*millis > 0) return *millis == now ? NowMicros() : *millis * 1000 + 999;
  if (*millis < 0) return (now + *millis) * 1000;
  return std::max(StartOfWindow(context, name.parent()),
                  context.catalog().GetTable(name)->metadata.creation_micros);
}

void KeepPartition(storage::TableSlice& slice, std::string_view id) {
  const PartitionKey wanted = ParsePartitionId(slice.table->partitioning, id);
  std::erase_if(slice.partitions, [&](PartitionKey key) { return key != wanted; });
}

storage::TableSlice SliceAsOf(const Context& context, const TableName& name, int64_t micros) {
  if (micros > NowMicros()) {
    throw error::Invalid("Invalid time travel timestamp {} for table {}. It is in the future",
                         micros / 1000, name.ToString());
  }
  CheckInWindow(context, name, micros);
  const Catalog catalog = context.catalog();
  const TablePtr current = catalog.FindTable(name);
  if (TablePtr table =
          context.warehouse->database().TableAsOf(current ? current->name : name, micros)) {
    CheckMayReadPast(context, current, *table, micros);
    storage::TableSlice slice{.table = table};
    for (const PartitionKey key : std::views::keys(table->stored.partitions())) {
      if (!HasExpiredAt(*table, key, micros)) slice.partitions.push_back(key);
    }
    return slice;
  }
  throw error::Invalid("Invalid snapshot time {0} for table {1}@{0}. Cannot read before {2}",
                       micros / 1000, name.ToString(),
                       catalog.GetTable(name)->metadata.creation_micros / 1000);
}

bool KeepsChangeHistory(const Table& table) {
  const auto option = table.metadata.kept_options.find("enable_change_history");
  return option != table.metadata.kept_options.end() && option->second.literal == "true";
}

void ReadHistory(const Context& context, const Table& table,
                 const sql::TableRequest::History& request, storage::StoredSource& source) {
  const auto [start, end] = SpanOf(context, table, request);
  source.history = {request.only_appends, start, end};
  source.pseudocolumns = {storage::Pseudocolumn::kChangeType,
                          storage::Pseudocolumn::kChangeTimestamp};
  if (!request.only_appends)
    source.pseudocolumns.push_back(storage::Pseudocolumn::kChangeIsForUpdate);
  for (const TablePtr& version : context.warehouse->database().ReplacedVersions(table, start)) {
    if (!request.only_appends) {
      throw error::Unsupported(
          "CHANGES from before a job overwrote the table or a column's type changed");
    }
    ddl::RequireAllRows(context, *version);
    source.slices.push_back(storage::TableSlice::Of(NamedAs(table, *version)));
  }
}

}  // namespace dremlin::warehouse

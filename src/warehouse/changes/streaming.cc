#include "warehouse/changes/streaming.h"

#include "base/limits.h"
#include "formats/json/row_reader.h"
#include "warehouse/changes/definitions.h"
#include "warehouse/changes/new_table.h"
#include "warehouse/changes/write.h"
#include "warehouse/query/environment.h"

namespace dremlin::warehouse {
namespace {

constexpr size_t kMaxRememberedIds = 1'000'000;

void CheckLimits(const StreamedRows& request) {
  if (request.rows.empty()) throw error::Invalid("No rows present in the request.");
  if (request.rows.size() > limits::kMaxInsertAllRows) {
    throw error::Invalid("Too many rows present in the request, limit: {} row count: {}.",
                         limits::kMaxInsertAllRows, request.rows.size());
  }
  for (const StreamedRows::Row& row : request.rows) {
    if (row.insert_id.size() > limits::kMaxInsertIdLength) {
      throw error::Invalid("Value for insertId is too long, limit: {}", limits::kMaxInsertIdLength);
    }
  }
}

TableName TableFromTemplate(const Context& context, const TableName& pattern,
                            const std::string& suffix) {
  TableName name{pattern.project, pattern.dataset, pattern.table + suffix};
  const TablePtr original = context.catalog().GetTable(pattern);
  RequireWritable(*original, "Streaming inserts");
  CreateTable(context, CopyOfDefinition(*original, name), IfExists::kSkip);
  return name;
}

// Collects the good rows of a request in one batch.
class BatchBuilder {
 public:
  BatchBuilder(const Context& context, const Schema& schema, const StreamedRows& request)
      : context_(context),
        batch_(std::make_shared<Batch>(TypesOf(schema), request.rows.size())),
        writers_(batch_->Writers()),
        reader_(schema, request.ignore_unknown_values) {
    for (size_t i = 0; i < schema.size(); ++i) {
      if (!schema[i].default_expression.empty()) defaults_[i] = AnalyzeDefault(context, schema[i]);
    }
  }

  std::optional<Error> Add(std::string_view json) {
    if (std::optional<Error> error = reader_.Read(json, writers_, row_count_)) return error;
    for (const auto& [column, query] : defaults_) {
      if (reader_.HadKey(column)) continue;
      writers_[column]->Reset(row_count_);
      writers_[column]->Copy(row_count_, ValueOf(context_, query).cell());
    }
    ++row_count_;
    return std::nullopt;
  }

  size_t row_count() const { return row_count_; }

  storage::Rows Finish(const Schema& schema) {
    batch_->Finish(row_count_);
    return {schema, storage::ScanOf(SourceOfBatches(TypesOf(schema), {batch_}))};
  }

 private:
  const Context& context_;
  std::shared_ptr<Batch> batch_;
  std::vector<ColumnWriter*> writers_;
  formats::JsonRowReader reader_;
  std::map<size_t, sql::plan::Query> defaults_;
  size_t row_count_ = 0;
};

}  // namespace

std::map<size_t, Error> InsertAll(const Context& context, const StreamedRows& request) {
  CheckLimits(request);
  DecoratedName name = DecoratedName::Parse(request.table);
  if (!request.template_suffix.empty()) {
    name.name = TableFromTemplate(context, name.name, request.template_suffix);
  }
  Write write(context, {name.name});
  Table table = *write.catalog().GetTable(name.name);
  RequireWritable(table, "Streaming inserts");
  if (table.schema.empty()) throw error::Invalid("The destination table has no schema.");
  std::optional<PartitionKey> partition;
  if (name.partition_id) partition = ParsePartitionId(table.partitioning, *name.partition_id);

  InsertIds& recent_ids = context.warehouse->insert_ids();
  std::unordered_set<std::string> new_ids;
  BatchBuilder builder(context, table.schema, request);
  std::map<size_t, Error> errors;
  for (size_t i = 0; i < request.rows.size(); ++i) {
    const auto& [id, json] = request.rows[i];
    // No two tables have the same creation time.
    std::string key = id.empty() ? "" : fmt::format("{}/{}", table.metadata.creation_micros, id);
    if (!id.empty() && (new_ids.contains(key) || recent_ids.Has(key))) continue;
    if (std::optional<Error> error = builder.Add(json)) {
      errors.emplace(i, Error(Reason::kInvalid, error->message(), error->location()));
    } else if (!id.empty()) {
      new_ids.insert(std::move(key));
    }
  }
  if (!errors.empty() && !request.skip_invalid_rows) {
    for (size_t i = 0; i < request.rows.size(); ++i) errors.emplace(i, Error(Reason::kStopped, ""));
  } else if (builder.row_count() > 0) {
    storage::TableWriter(write, table).Insert(builder.Finish(table.schema), partition);
    write.Put(std::move(table));
    write.Commit();
    recent_ids.Add({new_ids.begin(), new_ids.end()});
  }
  return errors;
}

bool InsertIds::Has(const std::string& key) {
  const std::scoped_lock lock(mutex_);
  ForgetOld();
  return keys_.contains(key);
}

void InsertIds::Add(const std::vector<std::string>& keys) {
  const std::scoped_lock lock(mutex_);
  for (const std::string& key : keys) {
    keys_.insert(key);
    arrivals_.emplace_back(NowMicros(), key);
  }
}

void InsertIds::ForgetOld() {
  const int64_t earliest = NowMicros() - kMicrosPerMinute;
  while (!arrivals_.empty() &&
         (arrivals_.front().first < earliest || arrivals_.size() > kMaxRememberedIds)) {
    keys_.erase(arrivals_.front().second);
    arrivals_.pop_front();
  }
}

}  // namespace dremlin::warehouse

#include "warehouse/spark/spark_run.h"

#include "base/ids.h"
#include "engine/spark/declined.h"
#include "engine/spark/values.h"
#include "warehouse/jobs/job.h"
#include "warehouse/query/result.h"
#include "warehouse/spark/files_in_place.h"

namespace dremlin::warehouse {
namespace {

namespace plan = sql::plan;

// Spark makes it a view of the session, which all of the server's queries share.
std::string NewName() { return "files_" + RandomId(); }

// Unlike its fields, a column of a result keeps every detail of its type.
class ReceivedRows final : public RowSource {
 public:
  ReceivedRows(std::vector<Type> types, const objects::Store& store)
      : types_(std::move(types)), rows_(SchemaOf(types_), store) {}

  void Append(const Batch& batch) { rows_.Append(batch.columns(), batch.rows()); }

  std::vector<Type> ColumnTypes() const override { return types_; }
  size_t EstimatedRows() const override { return rows_.rows(); }
  std::unique_ptr<RowScan> Scan() const override { return rows_.Scan(); }

 private:
  static Schema SchemaOf(const std::vector<Type>& types) {
    Schema schema;
    for (const Type& type : types) schema.push_back(Field::Of(StagedName(schema.size()), type));
    return schema;
  }

  std::vector<Type> types_;
  Result rows_;
};

}  // namespace

std::string SparkRun::StagedSql(const plan::Scan& scan, spark::Request& request) {
  const StagedRows rows = link_.tables().Stage(context_, scan);
  staged_bytes_ += rows.new_bytes;
  spark::Files files{NewName(), "parquet", {Field::Of("always", kBool)}};
  std::vector<std::string> values;
  for (const auto& [column, index] : scan.outputs) {
    files.schema.push_back(Field::Of(StagedName(index), spark::Carrier(column.type)));
    values.push_back(rows.files.empty() ? spark::Literal(Value::Null(column.type).cell())
                                        : StagedName(index));
  }
  if (rows.files.empty()) return spark::SelectOf(values, "range(0)");
  for (const ScratchPath& file : rows.files) files.paths.push_back(*files_.emplace_back(file));
  return spark::SelectOf(values, request.files.emplace_back(std::move(files)).name);
}

std::string SparkRun::ScanSql(const plan::Scan& scan, spark::Request& request) {
  const auto* external = dynamic_cast<const ExternalSource*>(scan.source.get());
  if (external == nullptr) return StagedSql(scan, request);
  try {
    FilesInPlace read = ReadInPlace(link_.folder(), *external, scan, NewName());
    ++tables_in_place_;
    files_.push_back(read.links);
    request.files.push_back(std::move(read.files));
    return read.select;
  } catch (const spark::Declined&) {
    return StagedSql(scan, request);
  }
}

// It connects first, so that no table is staged for a cluster that is not there.
spark::Request SparkRun::RequestOf(const spark::Statement& statement) {
  if (!connection_) connection_.emplace(link_.cluster(), context_.stop_token());
  link_.tables().DropStale(context_.warehouse->catalog());
  spark::Request request;
  std::vector<std::string> selects;
  for (const plan::RelationPtr& scan : statement.scans) {
    try {
      selects.push_back(ScanSql(*scan->As<plan::Scan>(), request));
    } catch (const Error&) {
      // A bad row of a file is an error only if the query comes to read it.
      if (!scan->As<plan::Scan>()->source->rows) throw;
      context_.CheckRunning();
      throw spark::Declined("an error in a file");
    }
  }
  request.sql = statement.Sql(selects);
  return request;
}

std::shared_ptr<const RowSource> SparkRun::Read(const spark::Statement& statement) {
  const spark::Request request = RequestOf(statement);
  const std::vector<Type> types =
      statement.types.empty() ? std::vector{Type(kBool)} : statement.types;
  auto rows = std::make_shared<ReceivedRows>(types, context_.warehouse->objects());
  connection_->Read(request, types, [&](const Batch& batch) { rows->Append(batch); });
  rows_received_ += static_cast<int64_t>(rows->EstimatedRows());
  operations_.insert(statement.operations.begin(), statement.operations.end());
  return rows;
}

int64_t SparkRun::Write(const spark::Statement& statement, const spark::Destination& destination) {
  const spark::Request request = RequestOf(statement);
  const int64_t rows = connection_->Write(request, destination);
  operations_.insert(statement.operations.begin(), statement.operations.end());
  return rows;
}

void SparkRun::Report(const std::set<std::string>& local_operations,
                      const std::string& obstacle) const {
  nlohmann::json report = {{"spark", operations_},
                           {"local", local_operations},
                           {"stagedBytes", std::to_string(staged_bytes_)},
                           {"tablesReadInPlace", std::to_string(tables_in_place_)},
                           {"rowsFromSpark", std::to_string(rows_received_)}};
  if (!obstacle.empty()) report["localBecause"] = obstacle;
  context_.job->Update(
      [&](JobProgress& progress) { progress.statistics["dremlinEngines"] = std::move(report); });
}

}  // namespace dremlin::warehouse

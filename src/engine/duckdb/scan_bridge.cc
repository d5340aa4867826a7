// A RowSource as one of DuckDB's table functions: parallel, and in order.
#include <duckdb.hpp>

#include "engine/duckdb/bindings.h"
#include "engine/duckdb/vectors.h"

namespace dremlin::engine {
namespace {

using duckdb::ClientContext;
using duckdb::idx_t;

struct ScanData final : duckdb::TableFunctionData {
  explicit ScanData(const ScanSite& site) : site(site), types(site.rows->ColumnTypes()) {}
  const ScanSite& site;
  std::vector<Type> types;
};

struct SharedScan final : duckdb::GlobalTableFunctionState {
  idx_t MaxThreads() const override { return is_small ? 1 : MAX_THREADS; }

  bool is_small = false;
  std::mutex mutex;
  std::shared_ptr<RowScan> scan;
  idx_t parts = 0;
};

struct ThreadScan final : duckdb::LocalTableFunctionState {
  std::shared_ptr<RowScan> scan;  // A part must not outlive it.
  std::unique_ptr<RowPart> part;
  idx_t part_number = 0;
};

duckdb::unique_ptr<duckdb::FunctionData> Bind(ClientContext& /*context*/,
                                              duckdb::TableFunctionBindInput& input,
                                              duckdb::vector<duckdb::LogicalType>& types,
                                              duckdb::vector<std::string>& names) {
  auto data = duckdb::make_uniq<ScanData>(SiteAt<ScanSite>(input.inputs[0]));
  for (const size_t column : data->site.columns)
    types.push_back(LogicalTypeOf(data->types[column]));
  if (types.empty()) types.emplace_back(duckdb::LogicalType::BOOLEAN);
  while (names.size() < types.size()) names.push_back(fmt::format("o{}", names.size()));
  return data;
}

duckdb::unique_ptr<duckdb::GlobalTableFunctionState> Start(ClientContext& /*context*/,
                                                           duckdb::TableFunctionInitInput& input) {
  const RowSource& rows = *input.bind_data->Cast<ScanData>().site.rows;
  auto shared = duckdb::make_uniq<SharedScan>();
  shared->is_small = rows.EstimatedRows() <= STANDARD_VECTOR_SIZE;
  ForwardingErrors([&] { shared->scan = rows.Scan(); });
  return shared;
}

duckdb::unique_ptr<duckdb::LocalTableFunctionState> StartThread(
    duckdb::ExecutionContext& /*context*/, duckdb::TableFunctionInitInput& /*input*/,
    duckdb::GlobalTableFunctionState* shared) {
  auto thread = duckdb::make_uniq<ThreadScan>();
  thread->scan = shared->Cast<SharedScan>().scan;
  return thread;
}

size_t ReadPart(const ScanData& data, RowPart& part, duckdb::DataChunk& output) {
  std::deque<VectorWriter> writers;
  std::vector<ColumnWriter*> columns(data.types.size());
  for (const size_t column : data.site.columns) {
    columns[column] = &writers.emplace_back(output.data[writers.size()], data.types[column]);
  }
  if (writers.empty()) output.data[0].Reference(duckdb::Value::BOOLEAN(true));
  return part.Read(columns, STANDARD_VECTOR_SIZE);
}

void Read(ClientContext& context, duckdb::TableFunctionInput& input, duckdb::DataChunk& output) {
  auto& shared = input.global_state->Cast<SharedScan>();
  auto& thread = input.local_state->Cast<ThreadScan>();
  ForwardingErrors([&] {
    while (!context.IsInterrupted()) {
      if (thread.part)
        output.SetCardinality(ReadPart(input.bind_data->Cast<ScanData>(), *thread.part, output));
      if (output.size() > 0) return;
      output.Reset();
      thread.part.reset();
      const std::lock_guard lock(shared.mutex);
      thread.part = shared.scan->NextPart();
      if (!thread.part) return;
      thread.part_number = shared.parts++;
    }
    throw duckdb::InterruptException();
  });
}

duckdb::OperatorPartitionData PartNumber(ClientContext& /*context*/,
                                         duckdb::TableFunctionGetPartitionInput& input) {
  return duckdb::OperatorPartitionData(input.local_state->Cast<ThreadScan>().part_number);
}

duckdb::unique_ptr<duckdb::NodeStatistics> Estimate(ClientContext& /*context*/,
                                                    const duckdb::FunctionData* data) {
  return duckdb::make_uniq<duckdb::NodeStatistics>(
      data->Cast<ScanData>().site.rows->EstimatedRows());
}

}  // namespace

void RegisterScanBridge(duckdb::ExtensionLoader& loader) {
  duckdb::TableFunction scan("row_source", {duckdb::LogicalType::BIGINT}, Read, Bind, Start,
                             StartThread);
  scan.get_partition_data = PartNumber;
  scan.cardinality = Estimate;
  loader.RegisterFunction(scan);
}

}  // namespace dremlin::engine

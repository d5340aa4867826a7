#include "engine/duckdb/storage/frugal_pool.h"

#include <duckdb.hpp>
#include <duckdb/storage/block_allocator.hpp>
#include <duckdb/storage/buffer/buffer_pool.hpp>

#include "base/limits.h"

namespace dremlin::storage {
namespace {

using duckdb::idx_t;

constexpr idx_t kBulkBytes = 768 * limits::kMebibyte;
constexpr size_t kLongResultRows = 10'000;
// More is freed than is taken, so that threads which race for the same room cannot add to it.
constexpr idx_t kFreedPerByte = 2;

std::atomic<int>& Running(BulkMove::Kind kind) {
  static std::array<std::atomic<int>, 2> counts;
  return counts.at(kind);
}

// A pool only asks it to give free memory back to the system. The database's own is made too late.
duckdb::BlockAllocator& IdleAllocator() {
  static auto* const allocator = new duckdb::BlockAllocator(duckdb::Allocator::DefaultAllocator(),
                                                            DEFAULT_BLOCK_ALLOC_SIZE, 0, 0);
  return *allocator;
}

class FrugalPool final : public duckdb::BufferPool {
 public:
  explicit FrugalPool(const duckdb::DBConfigOptions& options)
      : BufferPool(IdleAllocator(), options.maximum_memory,
                   options.buffer_manager_track_eviction_timestamps,
                   options.allocator_bulk_deallocation_flush_threshold) {}

  idx_t GetQueryMaxMemory() const override {
    return Running(BulkMove::kWrite) > 0 ? std::min(kBulkBytes, GetMaxMemory()) : GetMaxMemory();
  }

  void ForgetFileBlocks() { EvictBlocksInternal(*queues[0], duckdb::MemoryTag::BASE_TABLE, 0, 0); }

 protected:
  EvictionResult EvictBlocks(duckdb::MemoryTag tag, idx_t extra_memory, idx_t memory_limit,
                             duckdb::unique_ptr<duckdb::FileBuffer>* buffer) override {
    const bool spills = Running(BulkMove::kWrite) > 0;
    if (spills || Running(BulkMove::kRead) > 0) MakeRoom(tag, extra_memory, spills);
    return BufferPool::EvictBlocks(tag, extra_memory, memory_limit, buffer);
  }

 private:
  // The queues hold the file's blocks first, and then those that must be written out.
  void MakeRoom(duckdb::MemoryTag tag, idx_t bytes, bool spills) {
    const idx_t used = GetUsedMemory(/*flush=*/false);
    if (used <= kBulkBytes) return;
    const idx_t goal = used - std::min(used - kBulkBytes, bytes * kFreedPerByte);
    const idx_t count =
        BLOCK_AND_EXTERNAL_FILE_QUEUE_SIZE + (spills ? MANAGED_BUFFER_QUEUE_SIZE : 0);
    for (idx_t i = 0; i < count; ++i) {
      if (EvictBlocksInternal(*queues[i], tag, 0, goal).success) return;
    }
  }
};

}  // namespace

BulkMove::BulkMove(Kind kind) : kind_(kind) { ++Running(kind); }

BulkMove::~BulkMove() { --Running(kind_); }

engine::RowConsumer InBulkOnceLong(const engine::RowConsumer& consume) {
  return [&consume, total = size_t{0}, bulk = std::shared_ptr<BulkMove>()](
             std::span<const ColumnView> columns, size_t rows) mutable {
    total += rows;
    if (!bulk && total >= kLongResultRows) bulk = std::make_shared<BulkMove>(BulkMove::kRead);
    consume(columns, rows);
  };
}

void ForgetFileBlocks(duckdb::DuckDB& database) {
  static_cast<FrugalPool&>(database.instance->GetBufferPool()).ForgetFileBlocks();
}

std::unique_ptr<duckdb::DuckDB> OpenFrugally(const std::string& path, duckdb::DBConfig& config) {
  config.buffer_pool = duckdb::make_shared_ptr<FrugalPool>(config.options);
  auto database = std::make_unique<duckdb::DuckDB>(path, &config);
  // The default limit is known only now.
  database->instance->GetBufferPool().SetLimit(database->instance->config.options.maximum_memory,
                                               "");
  return database;
}

}  // namespace dremlin::storage

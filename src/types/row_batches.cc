#include "types/row_batches.h"

#include <algorithm>

namespace dremlin {

void ForEachBatch(const RowSource& source, const std::function<void(const Batch&)>& consume) {
  constexpr size_t kMaxRows = 256;
  const std::vector<Type> types = source.ColumnTypes();
  const size_t capacity = std::clamp<size_t>(source.EstimatedRows(), 1, kMaxRows);
  const std::unique_ptr<RowScan> scan = source.Scan();
  while (const std::unique_ptr<RowPart> part = scan->NextPart()) {
    while (true) {
      Batch batch(types, capacity);
      batch.Finish(part->Read(batch.Writers(), capacity));
      if (batch.rows() == 0) break;
      consume(batch);
    }
  }
}

}  // namespace dremlin

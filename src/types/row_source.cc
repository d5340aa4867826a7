#include "types/row_source.h"

namespace dremlin {
namespace {

using Batches = std::vector<std::shared_ptr<const Batch>>;

class BatchPart final : public RowPart {
 public:
  explicit BatchPart(std::shared_ptr<const Batch> batch) : batch_(std::move(batch)) {}

  size_t Read(std::span<ColumnWriter* const> columns, size_t capacity) override {
    const size_t count = std::min(capacity, batch_->rows() - next_row_);
    for (size_t i = 0; i < columns.size(); ++i) {
      if (columns[i] != nullptr) columns[i]->CopyRows(0, batch_->columns()[i], next_row_, count);
    }
    next_row_ += count;
    return count;
  }

 private:
  std::shared_ptr<const Batch> batch_;
  size_t next_row_ = 0;
};

class BatchScan final : public RowScan {
 public:
  explicit BatchScan(Batches batches) : batches_(std::move(batches)) {}

  std::unique_ptr<RowPart> NextPart() override {
    return next_ < batches_.size() ? PartOfBatch(batches_[next_++]) : nullptr;
  }

 private:
  Batches batches_;
  size_t next_ = 0;
};

class BatchSource final : public RowSource {
 public:
  BatchSource(std::vector<Type> types, Batches batches)
      : types_(std::move(types)), batches_(std::move(batches)) {}

  std::vector<Type> ColumnTypes() const override { return types_; }

  size_t EstimatedRows() const override {
    size_t rows = 0;
    for (const auto& batch : batches_) rows += batch->rows();
    return rows;
  }

  std::unique_ptr<RowScan> Scan() const override { return std::make_unique<BatchScan>(batches_); }

 private:
  std::vector<Type> types_;
  Batches batches_;
};

}  // namespace

std::unique_ptr<RowPart> PartOfBatch(std::shared_ptr<const Batch> batch) {
  return std::make_unique<BatchPart>(std::move(batch));
}

std::shared_ptr<const RowSource> SourceOfBatches(std::vector<Type> types, Batches batches) {
  return std::make_shared<BatchSource>(std::move(types), std::move(batches));
}

}  // namespace dremlin

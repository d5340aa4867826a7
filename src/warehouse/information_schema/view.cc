#include "warehouse/information_schema/view.h"

#include "base/error.h"

namespace dremlin::warehouse::information_schema {
namespace {

constexpr size_t kBatchRows = 1024;

void Write(Output out, const Json& value) {
  const TypeKind kind = out.type().kind();
  if (kind == kArray) {
    out.BeginArray();
    for (const Json& element : value) Write(out.AppendElement(), element);
  } else if (value.is_null()) {
    out.SetNull();
  } else if (kind == kStruct) {
    for (size_t i = 0; i < out.type().fields().size(); ++i) Write(out.field(i), value.at(i));
  } else if (kind == kBool) {
    out.Set(value.get<bool>());
  } else if (kind == kInt64) {
    out.Set(value.get<int64_t>());
  } else if (kind == kTimestamp) {
    out.Set(Timestamp{value.get<int64_t>()});
  } else {
    out.Set(value.get_ref<const std::string&>());
  }
}

}  // namespace

std::vector<TablePtr> Scope::Tables() const {
  std::vector<TablePtr> tables;
  for (const DatasetPtr& dataset : datasets) {
    std::ranges::move(catalog.Tables(dataset->name), std::back_inserter(tables));
  }
  return tables;
}

std::vector<RoutinePtr> Scope::Routines() const {
  std::vector<RoutinePtr> routines;
  for (const DatasetPtr& dataset : datasets) {
    std::ranges::move(catalog.Routines(dataset->name), std::back_inserter(routines));
  }
  return routines;
}

void Rows::Add(const Row& first, const Row& rest) {
  if (first.size() + rest.size() > types_.size()) throw error::Internal("A row is too wide");
  if (!open_) open_ = std::make_shared<Batch>(types_, kBatchRows);
  size_t column = 0;
  for (const Row* part : {&first, &rest}) {
    for (const Json& value : *part) Write({open_->writer(column++), open_rows_}, value);
  }
  while (column < types_.size()) Write({open_->writer(column++), open_rows_}, nullptr);
  if (++open_rows_ == kBatchRows) FinishBatch();
}

void Rows::AddOptions(const Row& first, const KeptOptions& options) {
  for (const auto& [name, option] : options) Add(first, {name, option.type, option.literal});
}

std::vector<std::shared_ptr<const Batch>> Rows::Finish() {
  if (open_) FinishBatch();
  return std::move(batches_);
}

void Rows::FinishBatch() {
  open_->Finish(std::exchange(open_rows_, 0));
  batches_.push_back(std::exchange(open_, nullptr));
}

}  // namespace dremlin::warehouse::information_schema

// How a view is declared: its name, its columns, and a function that lists its rows.
#pragma once

#include <span>

#include "base/json_fields.h"
#include "types/batch.h"
#include "warehouse/context.h"

namespace dremlin::warehouse::information_schema {

// The part of the warehouse that a view's qualifier selects.
struct Scope {
  const Context& context;
  Catalog catalog;
  std::string project;
  std::string location;  // Empty if a dataset is the qualifier.
  std::vector<DatasetPtr> datasets;

  std::vector<TablePtr> Tables() const;
  std::vector<RoutinePtr> Routines() const;
};

// A row has a JSON value for each column: a TIMESTAMP is microseconds, and a STRUCT is an array.
using Row = std::vector<Json>;

class Rows {
 public:
  explicit Rows(std::vector<Type> types) : types_(std::move(types)) {}

  // The row is `first` and then `rest`. Any columns after those are NULL.
  void Add(const Row& first, const Row& rest = {});
  // One row for each option: `first`, and then its name, type and value.
  void AddOptions(const Row& first, const KeptOptions& options);
  std::vector<std::shared_ptr<const Batch>> Finish();

 private:
  void FinishBatch();

  std::vector<Type> types_;
  std::vector<std::shared_ptr<const Batch>> batches_;
  std::shared_ptr<Batch> open_;
  size_t open_rows_ = 0;
};

struct View {
  enum Qualifier { kDatasetOrRegion, kDataset, kRegion };

  std::string_view name;
  Qualifier qualifier;
  std::string_view columns;  // As in CREATE TABLE.
  void (*list)(const Scope& scope, Rows& rows);
};

std::span<const View> DatasetViews();
std::span<const View> TableViews();
std::span<const View> ColumnViews();
std::span<const View> RoutineViews();
std::span<const View> IndexViews();
std::span<const View> JobViews();

inline Row NameOf(const TableName& name) { return {name.project, name.dataset, name.table}; }
inline const char* YesOrNo(bool condition) { return condition ? "YES" : "NO"; }
inline Json NullIfEmpty(std::string_view text) { return text.empty() ? Json() : Json(text); }
// Where BigQuery shows the word NULL for something that is not set.
inline std::string_view OrNullWord(std::string_view text) { return text.empty() ? "NULL" : text; }

}  // namespace dremlin::warehouse::information_schema

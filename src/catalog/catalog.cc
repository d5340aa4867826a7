#include "catalog/catalog.h"

#include <algorithm>

#include "base/ascii.h"
#include "base/clock.h"
#include "base/error.h"
#include "catalog/table_list.h"

namespace dremlin {

// The vectors are sorted by name, because copying one is much cheaper than copying a map.
struct Catalog::Contents {
  DatasetPtr dataset;
  TableList tables;
  std::vector<RoutinePtr> routines;
};

namespace {

const std::string& KeyOf(const RoutinePtr& routine) { return routine->name.routine; }
const DatasetName& KeyOf(const auto& contents) { return contents->dataset->name; }

auto LowerBound(auto& sorted, const auto& key) {
  return std::partition_point(sorted.begin(), sorted.end(),
                              [&](const auto& entry) { return KeyOf(entry) < key; });
}

template <typename Pointer>
Pointer Find(const std::vector<Pointer>& sorted, const auto& key) {
  const auto place = LowerBound(sorted, key);
  return place != sorted.end() && KeyOf(*place) == key ? *place : nullptr;
}

void Erase(auto& sorted, const auto& key) {
  const auto place = LowerBound(sorted, key);
  if (place != sorted.end() && KeyOf(*place) == key) sorted.erase(place);
}

template <typename Pointer>
void Assign(std::vector<Pointer>& sorted, Pointer entry) {
  const auto place = LowerBound(sorted, KeyOf(entry));
  if (place != sorted.end() && KeyOf(*place) == KeyOf(entry)) {
    *place = std::move(entry);
  } else {
    sorted.insert(place, std::move(entry));
  }
}

bool HasExpired(const TablePtr& table) {
  return table->expiration_micros && *table->expiration_micros <= NowMicros();
}

}  // namespace

Catalog::Catalog() : datasets_(std::make_shared<const std::vector<ContentsPtr>>()) {}

Catalog Catalog::GuardedBy(std::shared_ptr<const CatalogGuard> guard) const {
  Catalog guarded = *this;
  guarded.guard_ = std::move(guard);
  return guarded;
}

const Catalog::Contents* Catalog::FindContents(const DatasetName& name) const {
  if (const ContentsPtr exact = Find(*datasets_, name)) return exact.get();
  for (auto next = LowerBound(*datasets_, DatasetName{name.project, ""});
       next != datasets_->end() && KeyOf(*next).project == name.project; ++next) {
    const Dataset& dataset = *(*next)->dataset;
    if (dataset.is_case_insensitive && EqualsIgnoreCase(dataset.name.dataset, name.dataset)) {
      return next->get();
    }
  }
  return nullptr;
}

DatasetPtr Catalog::FindDataset(const DatasetName& name) const {
  const Contents* contents = FindContents(name);
  return contents != nullptr ? contents->dataset : nullptr;
}

TablePtr Catalog::FindTable(const TableName& name) const {
  const Contents* contents = FindContents(name.parent());
  if (contents == nullptr) return nullptr;
  if (guard_) guard_->CheckShown(name);
  TablePtr table = contents->tables.Find(name.table);
  if (table && !HasExpired(table)) return table;
  if (contents->dataset->is_case_insensitive) {
    for (const TablePtr& other : contents->tables.All()) {
      if (EqualsIgnoreCase(other->name.table, name.table) && !HasExpired(other)) return other;
    }
  }
  return nullptr;
}

RoutinePtr Catalog::FindRoutine(const RoutineName& name) const {
  const Contents* contents = FindContents(name.parent());
  RoutinePtr routine = contents != nullptr ? Find(contents->routines, name.routine) : nullptr;
  if (routine && guard_) guard_->CheckShown(name.parent());
  return routine;
}

DatasetPtr Catalog::GetDataset(const DatasetName& name) const {
  if (DatasetPtr dataset = FindDataset(name)) return dataset;
  throw error::NotFound("Dataset", name.ToString());
}

TablePtr Catalog::GetTable(const TableName& name) const {
  if (TablePtr table = FindTable(name)) return table;
  GetDataset(name.parent());
  throw error::NotFound("Table", name.ToString());
}

RoutinePtr Catalog::GetRoutine(const RoutineName& name) const {
  if (RoutinePtr routine = FindRoutine(name)) return routine;
  GetDataset(name.parent());
  throw error::NotFound("Routine", name.ToString());
}

std::vector<DatasetPtr> Catalog::Datasets() const {
  std::vector<DatasetPtr> datasets;
  for (const ContentsPtr& contents : *datasets_) {
    if (!guard_ || guard_->Shows(contents->dataset->name)) datasets.push_back(contents->dataset);
  }
  return datasets;
}

std::vector<DatasetPtr> Catalog::Datasets(std::string_view project) const {
  std::vector<DatasetPtr> datasets = Datasets();
  std::erase_if(datasets, [&](const DatasetPtr& other) { return other->name.project != project; });
  return datasets;
}

std::vector<TablePtr> Catalog::Tables(const DatasetName& dataset) const {
  const Contents* contents = FindContents(dataset);
  if (contents == nullptr) return {};
  std::vector<TablePtr> tables = contents->tables.All();
  std::erase_if(tables, HasExpired);
  if (guard_ && !guard_->Shows(dataset)) {
    std::erase_if(tables, [&](const TablePtr& table) { return !guard_->Shows(table->name); });
  }
  return tables;
}

std::vector<RoutinePtr> Catalog::Routines(const DatasetName& dataset) const {
  const Contents* contents = FindContents(dataset);
  if (contents == nullptr || (guard_ && !guard_->Shows(dataset))) return {};
  return contents->routines;
}

std::vector<TablePtr> Catalog::ExpiredTables(const DatasetName& dataset) const {
  const Contents* contents = FindContents(dataset);
  return contents != nullptr ? contents->tables.ExpiredAt(NowMicros()) : std::vector<TablePtr>{};
}

Catalog::Contents Catalog::CopyContents(const DatasetName& name) const {
  GetDataset(name);
  return *FindContents(name);
}

void Catalog::Put(Contents contents) {
  auto datasets = std::make_shared<std::vector<ContentsPtr>>(*datasets_);
  Assign(*datasets, std::make_shared<const Contents>(std::move(contents)));
  datasets_ = std::move(datasets);
}

void Catalog::Put(DatasetPtr dataset) {
  const ContentsPtr earlier = Find(*datasets_, dataset->name);
  Contents contents = earlier ? *earlier : Contents{};
  contents.dataset = std::move(dataset);
  Put(std::move(contents));
}

void Catalog::Put(TablePtr table) {
  Contents contents = CopyContents(table->name.parent());
  contents.tables.Put(std::move(table));
  Put(std::move(contents));
}

void Catalog::Put(RoutinePtr routine) {
  Contents contents = CopyContents(routine->name.parent());
  Assign(contents.routines, std::move(routine));
  Put(std::move(contents));
}

void Catalog::Remove(const DatasetName& name) {
  auto datasets = std::make_shared<std::vector<ContentsPtr>>(*datasets_);
  Erase(*datasets, name);
  datasets_ = std::move(datasets);
}

void Catalog::Remove(const TableName& name) {
  if (!FindDataset(name.parent())) return;
  Contents contents = CopyContents(name.parent());
  contents.tables.Remove(name.table);
  Put(std::move(contents));
}

void Catalog::Remove(const RoutineName& name) {
  if (!FindDataset(name.parent())) return;
  Contents contents = CopyContents(name.parent());
  Erase(contents.routines, name.routine);
  Put(std::move(contents));
}

}  // namespace dremlin

#include "catalog/catalog.h"

#include "base/error.h"
#include "types/value.h"

namespace dremlin {
namespace {

TablePtr TableNamed(std::string id) {
  return std::make_shared<const Table>(Table{.name = {"p", "Sales", std::move(id)}});
}

Catalog WithDataset(bool is_case_insensitive) {
  Catalog catalog;
  catalog.Put(std::make_shared<const Dataset>(
      Dataset{.name = {"p", "Sales"}, .is_case_insensitive = is_case_insensitive}));
  return catalog;
}

TEST(Catalog, ACopyDoesNotSeeLaterChanges) {
  Catalog catalog = WithDataset(false);
  catalog.Put(TableNamed("b"));
  const Catalog earlier = catalog;
  catalog.Put(TableNamed("a"));
  catalog.Remove(TableName{"p", "Sales", "b"});
  EXPECT_EQ(earlier.Tables({"p", "Sales"}).at(0)->name.table, "b");
  EXPECT_EQ(catalog.Tables({"p", "Sales"}).at(0)->name.table, "a");
  EXPECT_EQ(catalog.Tables({"p", "Sales"}).size(), 1);
}

TEST(Catalog, CaseCountsUnlessTheDatasetSaysOtherwise) {
  for (const bool ignores_case : {false, true}) {
    Catalog catalog = WithDataset(ignores_case);
    catalog.Put(TableNamed("Orders"));
    EXPECT_EQ(catalog.FindTable({"p", "SALES", "orders"}) != nullptr, ignores_case);
  }
}

RC_GTEST_PROP(Partitioning, ATimeLiesInThePartitionThatItsIdNames, ()) {
  const Partitioning partitioning =
      TimePartitioning{static_cast<PartitionUnit>(*rc::gen::inRange(0, 4))};
  const int64_t micros = *rc::gen::inRange(-3'000 * kMicrosPerDay, 60'000 * kMicrosPerDay);
  const PartitionKey key =
      PartitionOf(partitioning, Value::Of(kTimestamp, Timestamp{micros}).cell());
  RC_ASSERT(key <= micros && micros < PartitionEnd(partitioning, key));
  RC_ASSERT(ParsePartitionId(partitioning, PartitionId(partitioning, key)) == key);
}

TEST(Partitioning, RangesReachTheEndsOfInt64) {
  const Partitioning partitioning = RangePartitioning{"n", INT64_MIN, INT64_MAX, INT64_MAX};
  EXPECT_EQ(PartitionOf(partitioning, Value::Int64(5).cell()), -1);
  EXPECT_EQ(PartitionEnd(partitioning, -1), INT64_MAX - 1);
  EXPECT_EQ(PartitionOf(partitioning, Value::Int64(INT64_MAX).cell()), kUnpartitioned);
}

TEST(Partitioning, AnIdMustFitExactly) {
  for (const char* id : {"", "202601", "20260230", "2026010100", "2026-1-1", "18000101"}) {
    EXPECT_THROW(ParsePartitionId(TimePartitioning{}, id), Error) << id;
  }
  EXPECT_THROW(ParsePartitionId(RangePartitioning{"n", 0, 100, 10}, "15"), Error);
}

}  // namespace
}  // namespace dremlin

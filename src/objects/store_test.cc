#include "objects/store.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "base/error.h"
#include "base/ids.h"

namespace dremlin::objects {
namespace {

using testing::ElementsAre;
using testing::StartsWith;
using testing::ThrowsMessage;

class StoreTest : public testing::Test {
 protected:
  StoreTest() {
    store_.CreateBucket("files", "p", nlohmann::json::object());
    for (const char* name : {"a.csv", "a/", "a/1.csv", "a/deep/2.csv", "a/3.txt", "aba"}) {
      store_.Put({"files", name}, store_.Stage());
    }
  }
  ~StoreTest() override { std::filesystem::remove_all(folder_); }

  std::vector<std::string> Match(std::string_view uri) const {
    std::vector<std::string> names;
    for (const Object& object : store_.Match(uri)) names.push_back(object.name);
    return names;
  }

  std::filesystem::path folder_ = testing::TempDir() + RandomId();
  Store store_{folder_};
};

TEST_F(StoreTest, AWildcardCrossesSlashesAndSkipsFolderPlaceholders) {
  EXPECT_THAT(Match("gs://files/a*.csv"), ElementsAre("a.csv", "a/1.csv", "a/deep/2.csv"));
  EXPECT_THAT(Match("gs://files/a/*"), ElementsAre("a/1.csv", "a/3.txt", "a/deep/2.csv"));
}

TEST_F(StoreTest, TheTextsAroundAWildcardMayNotOverlap) {
  EXPECT_THAT(Match("gs://files/ab*a"), ElementsAre("aba"));
  EXPECT_THAT([&] { Match("gs://files/ab*ba"); }, ThrowsMessage<Error>(StartsWith("Not found")));
}

TEST_F(StoreTest, BadUrisAreRefused) {
  for (const char* uri : {"/files/a.csv", "gs://files", "gs://f*/a.csv", "gs://files/*/*.csv",
                          "gs://../buckets/files/a.csv", "gs://files/../files/a.csv"}) {
    EXPECT_THROW(Match(uri), Error) << uri;
  }
}

}  // namespace
}  // namespace dremlin::objects

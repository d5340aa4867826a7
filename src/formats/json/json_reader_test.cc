#include "formats/json/row_reader.h"
#include "formats/test_files.h"

namespace dremlin::formats {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;

using JsonFileTest = FilesTest;

constexpr std::string_view kJsonLines = R"({"sourceFormat": "NEWLINE_DELIMITED_JSON"})";
constexpr std::string_view kAutodetect = R"({"sourceFormat": "JSON", "autodetect": true})";

const Schema kOrders = {
    {.name = "id", .kind = kInt64, .mode = Mode::kRequired},
    {.name = "items",
     .kind = kStruct,
     .mode = Mode::kRepeated,
     .fields = {{.name = "price", .kind = kNumeric}, {.name = "note"}}},
    {.name = "extra", .kind = kJson},
};

TEST_F(JsonFileTest, ReadsNestedValuesWithKeysInAnyOrderAndCase) {
  EXPECT_THAT(Load(R"({"id": "1", "items": [{"price": 12345678901234567.25, "note": 5}, {}]}

                      {"Extra": {"b": 1, "a": [null]}, "items": null, "ID": 2.0})",
                   kJsonLines, kOrders)
                  .rows,
              ElementsAre("1, [(12345678901234567.25, 5), (NULL, NULL)], NULL",
                          R"(2, [], {"a":[null],"b":1})"));
}

TEST_F(JsonFileTest, NamesTheLineAndTheCause) {
  const std::initializer_list<std::pair<std::string, std::string>> cases = {
      {R"({"id": 1, "zz": 0})", "No such field: zz. Set ignoreUnknownValues"},
      {R"({})", "Missing required field: id"},
      {R"({"id": 1.5})", "as INT64 for field id"},
      {R"({"id": 1, "id": 2})", "Multiple definitions"},
      {R"({"id": [1]})", "Array specified for non-repeated field"},
      {R"({"id": 1, "items": {}})", "must be imported as a JSON array"},
      {R"({"id": 1, "items": [null]})", "cannot hold null"},
      {R"({"id": 1, "items": [{"price": "x"}]})", "items.price"},
      {R"({"id": 1)", "not closed"},
      {R"({"id": 1} 2)", "unexpected"},
      {R"([{"id": 1}])", "one JSON object"},
      {R"({"id": 1, "extra": )" + std::string(600, '['), "too deeply"},
  };
  for (const auto& [line, cause] : cases) {
    EXPECT_THAT(Load("{\"id\": 0}\n" + line, kJsonLines, kOrders).error,
                AllOf(HasSubstr("Line 2 (byte 10)"), HasSubstr(cause)));
  }
}

TEST_F(JsonFileTest, ABadRecordLeavesNoTrace) {
  EXPECT_THAT(
      Load("{\"extra\": null, \"items\": [{\"note\": \"a\"}, 1]}\n"
           "{\"id\": 2, \"items\": [{\"note\": \"b\"}], \"extra\": 3, \"zz\": [{}]}",
           R"({"sourceFormat": "JSON", "maxBadRecords": 1, "ignoreUnknownValues": true})", kOrders)
          .rows,
      ElementsAre("2, [(NULL, b)], 3"));
}

TEST_F(JsonFileTest, Autodetect) {
  EXPECT_EQ(Load("{\"n\": 1, \"q\": \"2\", \"o\": {\"a b\": [\"2024-01-02\"]}, \"z\": null}\n"
                 "{\"n\": 1.5, \"ok\": true, \"e\": []}",
                 kAutodetect)
                .schema,
            "n FLOAT64, q INT64, o STRUCT<a_b ARRAY<DATE>>, z STRING, ok BOOL, e ARRAY<STRING>");
  EXPECT_THAT(Load(R"({"a": [[1]]})", kAutodetect).error, HasSubstr("array in an array"));
  EXPECT_THAT(Load("[\n{}]", kAutodetect).error, HasSubstr("Line 1"));
}

TEST(JsonRowReaderTest, ReadsAsInsertAllDoes) {
  const Schema schema = {{.name = "j", .kind = kJson},
                         {.name = "n", .mode = Mode::kRequired, .default_expression = "'x'"}};
  JsonRowReader reader(schema, /*ignore_unknown_values=*/false);
  Batch batch(TypesOf(schema), 1);
  const auto error = reader.Read(R"({"j": null, "zz": 0})", batch.Writers(), 0);
  ASSERT_TRUE(error);
  EXPECT_EQ(error->location(), "zz");
  EXPECT_FALSE(reader.Read(R"({"j": "{\"a\": 1}"})", batch.Writers(), 0));
  EXPECT_TRUE(reader.HadKey(0));
  EXPECT_FALSE(reader.HadKey(1));
  batch.Finish(1);
  EXPECT_EQ(batch.At(0, 0).As<std::string_view>(), R"({"a":1})");
}

}  // namespace
}  // namespace dremlin::formats

#include "formats/test_files.h"

namespace dremlin::formats {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;

using LenientLoadTest = FilesTest;

constexpr std::string_view kCsv = R"({"dremlinLenient": true})";
constexpr std::string_view kJsonLines = R"({"dremlinLenient": true, "sourceFormat": "JSON"})";

TEST_F(LenientLoadTest, FilesAsPeopleSaveThemGiveTheCleanTable) {
  for (const std::string_view text : {
           "tree,height,day\nZoë,1234.5,2024-01-31\nelm,-2,2024-02-03\n",
           "tree;height;day\rZoë;1.234,5;31.01.2024\relm;-2;03.02.2024\r;;\r",
           "sep=|\ntree|height|day\nZoë|1\u00A0234,5|1/31/2024\nelm|(2)|2/3/2024",
           "Trees\n\ntree,height,day\nZoë,\"1,234.5\",31 Jan 2024\n   \nelm,2-,\"Feb 3, 2024\"",
           "By,Ann,\nOn,Monday,\n,,\ntree,height,day\nZoë,1234.5,2024/01/31\nelm,−2,2024/2/3",
           "tree , height, day,\n\"Zoe\u0308\" , 1.2345e3, 2024-01-31,\n elm, -２, 2024-02-03,",
           "```csv\ntree,height,day\n,cm,\nZoë,1234.5,2024-01-31\nelm,-2,2024-02-03\n```\n",
           ",Size,\ntree,height,day\nZoë,1234.5,2024-01-31\nelm,-2,2024-02-03\nTotal,1232.5,",
       }) {
    const Loaded loaded = Load(text, kCsv);
    EXPECT_EQ(loaded.schema, "tree STRING, height FLOAT64, day DATE") << text << loaded.error;
    EXPECT_THAT(loaded.rows,
                ElementsAre(R"("Zoë", 1234.5, 2024-01-31)", R"("elm", -2.0, 2024-02-03)"))
        << text << loaded.error;
  }
}

TEST_F(LenientLoadTest, TheFirstRowIsTheHeaderUnlessToldOtherwise) {
  EXPECT_EQ(Load("Größe (cm),名前,\na,b,c", kCsv).schema,
            "Größe_cm STRING, 名前 STRING, string_field_2 STRING");
  EXPECT_EQ(Load("By,Ann\nOn,Monday\n\ntree,n\nash,1", kCsv).schema, "tree STRING, n INT64");
  EXPECT_EQ(Load("tree,n\nash,1\n\nelm,n/a\noak,2", kCsv).rows.size(), 3);
  EXPECT_EQ(Load("tree,n\nash,1\n\nelm,many\noak,2", kCsv).rows.size(), 3);
  EXPECT_EQ(Load("{\"n\": 1}", kCsv).schema, "n INT64");
  EXPECT_THAT(Load("1,a\n2,b", kCsv).notes(), HasSubstr("skipLeadingRows"));
  EXPECT_EQ(Load("1,a\n2,b", R"({"dremlinLenient": true, "skipLeadingRows": 0})").rows.size(), 2);
}

TEST_F(LenientLoadTest, WhatIsInDoubtStaysTextAndIsExplained) {
  const Loaded loaded =
      Load("day,n,zip,kg\n01/02/2024,\"1,234\",01234,5 kg\n03/04/2024,7,12345,6 kg", kCsv);
  EXPECT_EQ(loaded.schema, "day STRING, n STRING, zip STRING, kg STRING");
  EXPECT_THAT(loaded.notes(), AllOf(HasSubstr("dateFormat"), HasSubstr("dremlinDecimalMark"),
                                    HasSubstr(R"(line 2 has "5 kg")")));
  EXPECT_THAT(Load("a;b\n1.234;x", R"({"dremlinLenient": true, "dremlinDecimalMark": ","})").rows,
              ElementsAre(R"(1234, "x")"));
  EXPECT_THAT(Load("due_date\n45293", kCsv).notes(), HasSubstr("count of days"));
  EXPECT_THAT(Load("a;b\n1.234;0,5", kCsv).rows, ElementsAre("1234, 0.5"));
  EXPECT_THAT(Load("d\n01/02/2024", kCsv, {{.name = "d", .kind = kDate}}).error,
              HasSubstr("dateFormat"));
  EXPECT_THAT(Load("s\ncaf\xE9", kCsv).error, AllOf(HasSubstr("Line 2"), HasSubstr("encoding")));
}

TEST_F(LenientLoadTest, Encodings) {
  EXPECT_THAT(Load("s\n5 \x80", R"({"dremlinLenient": true, "encoding": "windows-1252"})").rows,
              ElementsAre(R"("5 €")"));
  EXPECT_THAT(Load({"\xFF\xFEs\0\n\0\xE9\0", 8}, kCsv).rows, ElementsAre(R"("é")"));
}

TEST_F(LenientLoadTest, WordsForNoValueAreNullOutsideText) {
  EXPECT_THAT(Load("n,s\n1,NA\n#DIV/0!,SE\nn/a,DK", kCsv).rows,
              ElementsAre(R"(1, "NA")", R"(NULL, "SE")", R"(NULL, "DK")"));
}

TEST_F(LenientLoadTest, ColumnsMatchByName) {
  const Schema schema = {{.name = "k", .kind = kInt64}, {.name = "full_name"}};
  EXPECT_THAT(Load("Full Name,K\nash,1.0", kCsv, schema).rows, ElementsAre(R"(1, "ash")"));
  EXPECT_THAT(Load("k,other\n1,a", kCsv, schema).error, HasSubstr("ignoreUnknownValues"));
  EXPECT_THAT(LoadFiles({NewFile("a,b\n1,x"), NewFile("c;A\ny;2")}, kCsv).rows,
              ElementsAre(R"(1, "x", NULL)", R"(2, NULL, "y")"));
}

TEST_F(LenientLoadTest, AsksForMoreRowsWhenALateValueIsOfAnotherType) {
  std::string text = "n\n";
  for (int i = 0; i < 10'000; ++i) text += "1\n";
  const SourceFile file = NewFile(text + "1.5\n");
  EXPECT_TRUE(LoadFiles({file}, kCsv).report.sample_was_too_small);
  EXPECT_EQ(DetectSchema({file}, {.lenient = true, .sample_all_rows = true}).at(0).kind, kFloat64);
}

TEST_F(LenientLoadTest, JsonInAnyLayout) {
  for (const std::string_view text : {
           "{\"k\":1,\"s\":\"}\\\"\"}\n{\"k\":2}",
           "[\n {\n  \"k\": 1,\n  \"s\": \"}\\\"\"\n },\n {\"k\": 2}\n]\n",
           "[{\"k\":1,\"s\":\"}\\\"\"},{\"k\":2,}]",
           "```json\n// trees\n{\"k\":\"1\",\"s\":\"}\\\"\"},\r{\"k\":2},\n```",
       }) {
    const Loaded loaded = Load(text, kJsonLines);
    EXPECT_THAT(loaded.rows, ElementsAre(R"(1, '}"')", "2, NULL")) << text << loaded.error;
  }
  EXPECT_EQ(Load("{\"a\":[[1]],\"b\":1}\n{\"b\":{}}", kJsonLines).schema, "a JSON, b JSON");
  EXPECT_THAT(Load(R"({"s": "\"NaN", "a": NaN, "b": -Infinity})", kJsonLines).rows,
              ElementsAre(R"('"NaN', nan, -inf)"));
}

}  // namespace
}  // namespace dremlin::formats

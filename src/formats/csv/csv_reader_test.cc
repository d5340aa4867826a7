#include "formats/csv/records.h"
#include "formats/output_file.h"
#include "formats/test_files.h"

namespace dremlin::formats {
namespace {

using std::literals::operator""sv;
using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;

using CsvTest = FilesTest;

const Schema kKeyAndText = {{.name = "k", .kind = kInt64}, {.name = "s"}};
constexpr std::string_view kAutodetect = R"({"autodetect": true})";

TEST_F(CsvTest, TakesTheDelimiterAndKeepsTheFirstLine) {
  EXPECT_THAT(Load("1;a,b\n2;c", R"({"fieldDelimiter": ";"})", kKeyAndText).rows,
              ElementsAre(R"(1, "a,b")", R"(2, "c")"));
  EXPECT_THAT(Load("1\ta\r\n\r\n2\tb\r3\tc\n", R"({"fieldDelimiter": "\\t"})", kKeyAndText).rows,
              ElementsAre(R"(1, "a")", R"(2, "b")", R"(3, "c")"));
}

TEST_F(CsvTest, OnlyTheNullMarkerIsNull) {
  constexpr std::string_view kOptions = R"({"skipLeadingRows": "1", "nullMarker": "NA"})";
  EXPECT_THAT(Load("k,s\n1,NA\n2,\n3,null", kOptions, kKeyAndText).rows,
              ElementsAre("1, NULL", R"(2, "")", R"(3, "null")"));
  EXPECT_THAT(Load("k,s\n,a", kOptions, kKeyAndText).error, HasSubstr("nullMarkers"));
  EXPECT_THAT(Load(",\n\"\",\"\"", "{}", kKeyAndText).rows,
              ElementsAre("NULL, NULL", R"(NULL, "")"));
}

TEST_F(CsvTest, Quotes) {
  EXPECT_THAT(Load("1,\"a,\"\"b\"\"\"\n2,5\" nail", "{}", kKeyAndText).rows,
              ElementsAre(R"(1, 'a,"b"')", R"(2, '5" nail')"));
  EXPECT_THAT(Load("1,\"a\"", R"({"quote": ""})", kKeyAndText).rows, ElementsAre(R"(1, '"a"')"));
  EXPECT_THAT(Load("1,\"a\"b", "{}", kKeyAndText).error, HasSubstr("Data between close quote"));
  EXPECT_THAT(Load("1,\"a\nb\"", "{}", kKeyAndText).error, HasSubstr("allowQuotedNewlines"));
  EXPECT_THAT(Load("1,\"a\nb\"", R"({"allowQuotedNewlines": true})", kKeyAndText).rows,
              ElementsAre(R"(1, "a\nb")"));
}

TEST_F(CsvTest, RowsOfAnotherWidth) {
  EXPECT_THAT(Load("1", "{}", kKeyAndText).error, HasSubstr("allowJaggedRows"));
  EXPECT_THAT(Load("1,a,b", "{}", kKeyAndText).error, HasSubstr("ignoreUnknownValues"));
  EXPECT_THAT(
      Load("1\n2,a,b", R"({"allowJaggedRows": true, "ignoreUnknownValues": true})", kKeyAndText)
          .rows,
      ElementsAre("1, NULL", R"(2, "a")"));
}

TEST_F(CsvTest, BadRecordsAreCountedAndPlaced) {
  constexpr std::string_view kText = "1,a\r\nx,\r\n3,c\r\ny,d";
  const Loaded loaded = Load(kText, R"({"maxBadRecords": 2})", kKeyAndText);
  EXPECT_THAT(loaded.rows, ElementsAre(R"(1, "a")", R"(3, "c")"));
  EXPECT_EQ(loaded.report.bad_records, 2);
  EXPECT_EQ(loaded.report.bytes_read, kText.size());
  EXPECT_THAT(loaded.report.errors.at(1).message(), HasSubstr("Line 4 (byte 14)"));
  EXPECT_THAT(Load(kText, R"({"maxBadRecords": 1})", kKeyAndText).error,
              AllOf(HasSubstr("maxBadRecords"), HasSubstr("Line 2 (byte 5)"), HasSubstr("gs://b/1"),
                    HasSubstr(R"("x" as INT64 for field k)")));
}

TEST_F(CsvTest, TheErrorIsTheFirstOfTheFileWhicheverPartIsReadFirst) {
  std::string text = "1,a\nx,b\n";
  while (text.size() < 600'000) text += "2," + std::string(1000, 'c') + '\n';
  const auto source = OpenFiles({NewFile(text + "y,d")}, {}, kKeyAndText);
  const auto scan = source->Scan();
  const auto first = scan->NextPart();
  const std::vector<ColumnWriter*> none(2);
  EXPECT_THAT([&] { scan->NextPart()->Read(none, 1000); },
              testing::ThrowsMessage<Error>(HasSubstr("Line 2 ")));
}

TEST_F(CsvTest, RequiredAndParameterizedColumns) {
  const Schema schema = {{.name = "s", .mode = Mode::kRequired, .max_length = 2},
                         {.name = "n", .kind = kNumeric, .precision = 3, .scale = 1}};
  EXPECT_THAT(Load("éé,12.35", "{}", schema).rows, ElementsAre(R"("éé", 12.4)"));
  EXPECT_THAT(Load(",1", "{}", schema).error, HasSubstr("Required field s"));
  EXPECT_THAT(Load("abc,1", "{}", schema).error, HasSubstr("STRING(2)"));
  EXPECT_THAT(Load("a,100", "{}", schema).error, HasSubstr("NUMERIC(3, 1)"));
}

TEST_F(CsvTest, TimesAndTheirOptions) {
  const Schema timestamp = {{.name = "t", .kind = kTimestamp}};
  EXPECT_THAT(Load("2024/03/01 10:30\n2024-03-01T10:30:00.5 -01:00\n1.25", "{}", timestamp).rows,
              ElementsAre("2024-03-01 10:30:00+00", "2024-03-01 11:30:00.500+00",
                          "1970-01-01 00:00:01.250+00"));
  constexpr std::string_view kOptions =
      R"({"timestampFormat": "DD.MM.YYYY HH24:MI", "timeZone": "Europe/Oslo"})";
  EXPECT_THAT(Load("01.03.2024 10:30", kOptions, timestamp).rows,
              ElementsAre("2024-03-01 09:30:00+00"));
  EXPECT_THAT(Load("2024-03-01 10:30", kOptions, timestamp).error, HasSubstr("timestampFormat"));
  EXPECT_THAT(Load("13/03/2024", "{}", {{.name = "d", .kind = kDate}}).error,
              HasSubstr("dateFormat"));
}

TEST_F(CsvTest, Encodings) {
  EXPECT_THAT(Load("\xEF\xBB\xBF"
                   "1,\xE9",
                   "{}", kKeyAndText)
                  .rows,
              ElementsAre("1, \"\uFFFD\""));
  EXPECT_THAT(
      Load("1\xFE\xE9", R"({"encoding": "ISO-8859-1", "fieldDelimiter": "þ"})", kKeyAndText).rows,
      ElementsAre(R"(1, "é")"));
  constexpr std::string_view kUtf16 =
      "\xFF\xFE"
      "1\0,\0\xE9\0"sv;
  EXPECT_THAT(Load(kUtf16, R"({"encoding": "UTF-16LE"})", kKeyAndText).rows,
              ElementsAre(R"(1, "é")"));
  EXPECT_THAT(Load(kUtf16, "{}", kKeyAndText).error, HasSubstr("Set encoding to UTF-16LE"));
  EXPECT_THAT(Load("1,a\0"sv, "{}", kKeyAndText).error,
              HasSubstr("preserveAsciiControlCharacters"));
}

TEST_F(CsvTest, NamesWhatItCannotRead) {
  EXPECT_THAT(Load("1,a", R"({"encoding": "KOI8-R"})", kKeyAndText).error, HasSubstr("KOI8-R"));
  EXPECT_THAT(Load("BZh91AY&SY", kAutodetect).error, HasSubstr("not with gzip"));
  EXPECT_THAT(Load("\xD0\xCF\x11\xE0", kAutodetect).error, HasSubstr("Save it as .xlsx"));
}

TEST_F(CsvTest, TheFileNameCanBeAColumn) {
  const auto source = OpenFiles({NewFile("1,a", "x.csv")}, {.add_file_name = true}, kKeyAndText);
  EXPECT_EQ(source->schema().back().name, "_FILE_NAME");
  EXPECT_EQ(ReadAll(*source).at(0).At(0, 2).As<std::string_view>(), "gs://b/x.csv");
}

TEST_F(CsvTest, GzipOfSeveralBlocksKeepsRowsAndLines) {
  const std::string cell = "\"" + std::string(300, 'a') + "\r\n\"\"b\"";
  const SourceFile file = NewFile();
  OutputFile gzip(file.path, /*gzip=*/true);
  for (int i = 0; i < 6000; ++i) gzip.Write(fmt::format("{},{}\r\n", i, cell));
  gzip.Write("x,y");
  gzip.Close();
  constexpr std::string_view kOptions = R"({"allowQuotedNewlines": true, "maxBadRecords": 1})";
  const Loaded loaded = LoadFiles({file}, kOptions, kKeyAndText);
  ASSERT_EQ(loaded.rows.size(), 6000);
  for (int i = 0; i < 6000; ++i) ASSERT_TRUE(loaded.rows[i].starts_with(fmt::format("{}, 'aa", i)));
  EXPECT_THAT(loaded.report.errors.at(0).message(), HasSubstr("Line 12001 "));

  EXPECT_THAT(LoadFiles({file, NewFile("1,a")}, kOptions, kKeyAndText).error, HasSubstr("mix"));
  std::filesystem::resize_file(file.path, std::filesystem::file_size(file.path) - 9);
  EXPECT_THAT(LoadFiles({file}, kOptions, kKeyAndText).error, HasSubstr("incomplete"));
}

TEST_F(CsvTest, ColumnsMatchByNameOnRequest) {
  EXPECT_THAT(
      Load("S,k\na,1", R"({"skipLeadingRows": 1, "sourceColumnMatch": "NAME"})", kKeyAndText).rows,
      ElementsAre(R"(1, "a")"));
  EXPECT_THAT(LoadFiles({NewFile("k,s\n1,a"), NewFile("s,k\nb,2")}, kAutodetect).rows,
              ElementsAre(R"(1, "a")", R"(2, "b")"));
}

TEST_F(CsvTest, AutodetectFindsAHeaderOnlyAboveOtherTypes) {
  const Loaded numbers = Load("7,ash\n8,elm", kAutodetect);
  EXPECT_EQ(numbers.schema, "int64_field_0 INT64, string_field_1 STRING");
  EXPECT_EQ(numbers.rows.size(), 2);
  const Loaded strings = Load("a,b\nc,d", R"({"autodetect": true, "skipLeadingRows": 1})");
  EXPECT_EQ(strings.schema, "string_field_0 STRING, string_field_1 STRING");
  EXPECT_EQ(strings.rows.size(), 1);
  EXPECT_EQ(Load("unit price|2nd|x|X\n1|a|b|c", kAutodetect).schema,
            "unit_price INT64, _2nd STRING, x STRING, X_3 STRING");
}

TEST_F(CsvTest, AutodetectTypes) {
  EXPECT_EQ(
      Load(
          "b,i,f,big,d,t,ts,mixed,empty\n"
          "Y,0,1,1,2024-01-02,01:02:03,2024-01-02 03:04:05,2024-01-02,\n"
          "false,1,2.5,9223372036854775808,2024-1-3,01:02:03.5,2024-01-02T03:04Z,2024-01-02 03:04,",
          kAutodetect)
          .schema,
      "b BOOL, i INT64, f FLOAT64, big FLOAT64, d DATE, t TIME, ts TIMESTAMP, mixed STRING, "
      "empty STRING");
}

TEST_F(CsvTest, AutodetectNeverGuessesDayAndMonth) {
  EXPECT_THAT(Load("d\n7/4/81\n11/30/66", kAutodetect).rows,
              ElementsAre("1981-07-04", "2066-11-30"));
  const Loaded unproven = Load("d\n7/4/81\n1/2/66", kAutodetect);
  EXPECT_EQ(unproven.schema, "d STRING");
  EXPECT_THAT(unproven.notes(), HasSubstr("dateFormat"));
  EXPECT_THAT(Load("d\n7/4/1981", R"({"autodetect": true, "dateFormat": "DD/MM/YYYY"})").rows,
              ElementsAre("1981-04-07"));
}

TEST_F(CsvTest, HivePartitionKeysAreTheLastColumns) {
  const Loaded loaded =
      LoadFiles({NewFile("1,a", "t/day=2024-01-02/n=7/x"),
                 NewFile("2,b", "t/day=2024-01-03/n=__HIVE_DEFAULT_PARTITION__/x")},
                R"({"hivePartitioningOptions": {"mode": "AUTO", "sourceUriPrefix": "gs://b/t"}})",
                kKeyAndText);
  EXPECT_EQ(loaded.schema, "k INT64, s STRING, day DATE, n INT64");
  EXPECT_THAT(loaded.rows, ElementsAre(R"(1, "a", 2024-01-02, 7)", R"(2, "b", 2024-01-03, NULL)"));
}

RC_GTEST_PROP(CsvRecordsTest, BlocksAreCutWhereRecordsEnd, (bool lenient)) {
  const auto text = *rc::gen::container<std::string>(rc::gen::elementOf(std::string("a,\"\" \n")));
  const CsvDialect dialect{.quoted_newlines = true, .lenient = lenient};
  // With one more letter, the last record is surely unfinished.
  const std::string longer = text + 'a';
  size_t last_start = 0;
  for (CsvRecords records(longer, dialect); records.Next();) {
    last_start = records.start() - longer.data();
  }
  RC_ASSERT(WholeCsvRecords(text, dialect) == last_start);
}

}  // namespace
}  // namespace dremlin::formats

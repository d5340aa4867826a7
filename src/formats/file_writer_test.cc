#include "formats/file_writer.h"

#include "formats/byte_stream.h"
#include "formats/test_files.h"

namespace dremlin::formats {
namespace {

using testing::HasSubstr;

Schema ScalarFields() {
  Schema schema;
  for (const TypeKind kind :
       {kBool, kInt64, kNumeric, kBigNumeric, kFloat64, kString, kBytes, kDate, kTime, kDatetime,
        kTimestamp, kInterval, kJson, kGeography, kRange}) {
    schema.push_back({.name = fmt::format("c{}", schema.size()), .kind = kind});
  }
  return schema;
}

Schema NestedFields() {
  Schema schema = ScalarFields();
  schema.push_back({.name = "r",
                    .kind = kStruct,
                    .mode = Mode::kRepeated,
                    .fields = {{.name = "tags", .mode = Mode::kRepeated},
                               {.name = "o", .kind = kStruct, .fields = {{.name = "x"}}}}});
  return schema;
}

constexpr std::string_view kRows =
    R"json({"c0":true,"c1":"-9223372036854775808","c2":"-1.000000001","c3":"12345678901234567890123456789012.5",)json"
    R"json("c4":0.1,"c5":"a,\"b\"\né","c6":"AP8=","c7":"0001-01-01","c8":"23:59:59.999999",)json"
    R"json("c9":"2024-01-02T03:04:05","c10":"9999-12-31 23:59:59.999999 UTC","c11":"1-2 3 4:5:6",)json"
    R"json("c12":{"a":[1]},"c13":"POINT(1 2)","c14":{"start":"2024-01-01","end":null},)json"
    R"json("r":[{"tags":["p","q"],"o":{"x":"y"}},{"tags":[]}]})json"
    "\n"
    R"json({"c4":"-Infinity","c5":"","r":[]})json"
    "\n";

class FileWriterTest : public FilesTest {
 protected:
  SourceFile Export(const Schema& schema, std::string_view options) {
    const ReadOptions json{.format = Format::kJson, .ignore_unknown_values = true};
    SourceFile file = NewFile();
    const auto writer =
        CreateFile(file.path, schema, WriteOptionsFromJson(nlohmann::json::parse(options)));
    for (const Batch& batch : ReadAll(*OpenFiles({NewFile(kRows)}, json, schema))) {
      writer->Write(batch.columns(), batch.rows());
    }
    writer->Finish();
    return file;
  }
};

TEST_F(FileWriterTest, JsonIsSpelledAsBigQueryExportsIt) {
  const SourceFile file = Export(NestedFields(), R"({"destinationFormat": "JSON"})");
  EXPECT_EQ(ReadBytes(*StoredBytes(file.path), 1000), kRows);
}

TEST_F(FileWriterTest, EveryTypeLoadsBackFromEveryFormat) {
  const std::initializer_list<std::pair<std::string, std::string>> ways = {
      {"CSV", "NONE"},     {"CSV", "GZIP"},     {"JSON", "GZIP"},    {"AVRO", "NONE"},
      {"AVRO", "DEFLATE"}, {"AVRO", "SNAPPY"},  {"PARQUET", "NONE"}, {"PARQUET", "SNAPPY"},
      {"PARQUET", "GZIP"}, {"PARQUET", "ZSTD"},
  };
  for (const auto& [format, compression] : ways) {
    const Schema schema = format == "CSV" ? ScalarFields() : NestedFields();
    const std::string options = nlohmann::json{{"destinationFormat", format},
                                               {"sourceFormat", format},
                                               {"compression", compression},
                                               {"useAvroLogicalTypes", true},
                                               {"skipLeadingRows", 1},
                                               {"allowQuotedNewlines", true},
                                               {"parquetOptions", {{"enableListInference", true}}}}
                                    .dump();
    const Loaded loaded = LoadFiles({Export(schema, options)}, options, schema);
    ASSERT_EQ(loaded.rows.size(), 2) << options << loaded.error;
    EXPECT_EQ(loaded.rows,
              Load(kRows, R"({"sourceFormat": "JSON", "ignoreUnknownValues": true})", schema).rows)
        << options;
  }
}

TEST_F(FileWriterTest, RefusesWhatAFormatCannotHold) {
  EXPECT_THAT([&] { Export(NestedFields(), "{}"); },
              testing::ThrowsMessage<Error>(HasSubstr("nested schema. Field: r")));
  EXPECT_THAT(
      [&] { Export(NestedFields(), R"({"destinationFormat": "AVRO", "compression": "GZIP"})"); },
      testing::ThrowsMessage<Error>(HasSubstr("GZIP is not supported")));
}

TEST_F(FileWriterTest, ADamagedFileIsRefusedOrReadButNeverCrashes) {
  for (const std::string_view format : {"AVRO", "PARQUET"}) {
    const std::string options =
        fmt::format(R"({{"destinationFormat": "{0}", "sourceFormat": "{0}"}})", format);
    const std::string whole =
        ReadBytes(*StoredBytes(Export(NestedFields(), options).path), 100'000);
    EXPECT_THAT(Load(whole.substr(0, whole.size() - 1), options).error, HasSubstr("gs://b/"));
    for (size_t i = 0; i < whole.size(); i += whole.size() / 150) {
      std::string damaged = whole;
      damaged[i] ^= 0x55;
      EXPECT_LE(Load(damaged, options).rows.size(), 100);
    }
  }
}

}  // namespace
}  // namespace dremlin::formats

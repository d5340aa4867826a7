#include "formats/columnar_copies.h"

#include "formats/test_files.h"

namespace dremlin::formats {
namespace {

class ColumnarCopiesTest : public FilesTest {
 protected:
  struct Reading {
    std::string rows;
    ReadReport report;
  };

  // A file that has been left alone for long enough to be copied.
  static SourceFile Settled(SourceFile file) {
    while (!VersionOf(file.path)) std::this_thread::sleep_for(std::chrono::milliseconds(5));
    return file;
  }

  Reading Read(const SourceFile& file, size_t max_rows = 1000) {
    const ReadOptions options{.format = Format::kJson, .max_bad_records = 200};
    const auto source = OpenFiles({file}, options, schema_);
    const auto scan = source->ScanSome({}, &copies_, "");
    std::string rows;
    while (const auto part = scan->NextPart()) {
      for (size_t count = 0; count < max_rows; ++count) {
        Column column(schema_[1].type(), 1);
        if (part->Read(std::array<ColumnWriter*, 2>{nullptr, &column}, 1) == 0) break;
        AppendPrintable(rows, {column.View(), 0});
      }
    }
    return {rows, source->Report()};
  }

  const Schema schema_ = {{.name = "k", .kind = kInt64}, {.name = "tags", .mode = Mode::kRepeated}};
  std::filesystem::path folder_ = NewFile().path.parent_path();
  int copies_started_ = 0;
  ColumnarCopies copies_{[this] { return ++copies_started_, objects::StagedFile(folder_); }, 4000};
};

TEST_F(ColumnarCopiesTest, TheSecondReadMakesACopyThatRemembersBadRecords) {
  const std::string long_tag(300, 'c');
  std::string text = R"({"tags": ["a", "b"]})"
                     "\n";
  for (int i = 0; i < 150; ++i) text += "{\"k\":[]}\n";
  const SourceFile file = Settled(NewFile(text + R"({"tags": [")" + long_tag + "\"]}"));
  for (int reads = 1; reads <= 3; ++reads) {
    const Reading reading = Read(file);
    EXPECT_EQ(reading.rows, "[a, b][" + long_tag + "]");
    EXPECT_EQ(reading.report.bad_records, 150);
    EXPECT_THAT(reading.report.errors.at(0).message(), testing::HasSubstr("Line 2 "));
    EXPECT_EQ(copies_.bytes() > 0, reads > 1);
  }
  EXPECT_EQ(copies_started_, 1);
}

TEST_F(ColumnarCopiesTest, AChangeOfTheSameSizeAndTimeShows) {
  const SourceFile file = Settled(NewFile(R"({"tags": ["a"]})"));
  for (int i = 0; i < 3; ++i) Read(file);
  const auto modified = last_write_time(file.path);
  std::ofstream(file.path) << R"({"tags": ["b"]})";
  last_write_time(file.path, modified);
  EXPECT_EQ(Read(file).rows, "[b]");
  EXPECT_EQ(Read(Settled(file)).rows, "[b]");
}

TEST_F(ColumnarCopiesTest, AScanThatEndsEarlyLeavesNoCopyToRead) {
  const SourceFile file = Settled(NewFile("{}\n{}\n{}"));
  Read(file);
  EXPECT_EQ(Read(file, 1).rows, "[]");
  for (int i = 0; i < 2; ++i) EXPECT_EQ(Read(file).rows, "[][][]");
  EXPECT_EQ(copies_started_, 2);
}

TEST_F(ColumnarCopiesTest, FilesThatDoNotAllFitDoNotPushEachOtherOut) {
  const std::string text = R"({"tags": [")" + std::string(1500, 'a') + "\"]}";
  const std::vector<SourceFile> files = {NewFile(text), Settled(NewFile(text))};
  for (int i = 0; i < 8; ++i) Read(files[i % 2]);
  EXPECT_EQ(copies_started_, 1);
  for (int i = 0; i < 3; ++i) Read(files[1]);
  EXPECT_EQ(copies_started_, 2);
  EXPECT_LT(copies_.bytes(), 2000);
}

}  // namespace
}  // namespace dremlin::formats

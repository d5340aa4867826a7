#include "formats/json/json_reader.h"

#include "base/encoding.h"
#include "formats/json/detection.h"
#include "formats/json/json_file.h"
#include "formats/json/row_reader.h"

namespace dremlin::formats {
namespace {

class JsonReader final : public FormatReader {
 public:
  explicit JsonReader(const ReadRequest& request)
      : request_(request),
        detection_(request.options.autodetect || request.options.lenient
                       ? DetectJson(request)
                       : JsonDetection{.schema = request.schema}) {}

  const Schema& schema() const override { return detection_.schema; }
  std::string detected() const override { return ToString(detection_.spellings); }
  bool sampled_in_part() const override { return detection_.sampled_in_part; }
  std::unique_ptr<FileBlocks> Open(const SourceFile& file) const override {
    return std::make_unique<Blocks>(*this, file);
  }

 private:
  class Part final : public RowPart {
   public:
    Part(const JsonReader& reader, const TextBlock& block, JsonLayout layout,
         BadRecords& bad_records)
        : schema_(reader.schema()),
          rows_(schema_, reader.request_.options, reader.detection_.spellings),
          records_(block.text, layout),
          places_(block),
          is_all_utf8_(IsValidUtf8(block.text)),
          bad_records_(bad_records) {}

    size_t Read(std::span<ColumnWriter* const> wanted, size_t capacity) override {
      const AllWriters columns(wanted, schema_, capacity);
      for (size_t i = 0; i < wanted.size(); ++i) {
        if (wanted[i] == nullptr) rows_.MarkUnwanted(i);
      }
      size_t row = 0;
      while (row < capacity) {
        const auto record = records_.Next();
        if (!record) break;
        if (!is_all_utf8_ && !IsValidUtf8(*record)) {
          bad_records_.Add(places_.Of(record->data()), std::string(kNotUtf8));
        } else if (const auto error = rows_.Read(*record, columns.get(), row)) {
          bad_records_.Add(places_.Of(record->data()), error->message());
        } else {
          ++row;
        }
      }
      return row;
    }

   private:
    const Schema& schema_;
    JsonRowReader rows_;
    JsonRecords records_;
    PlaceFinder places_;
    bool is_all_utf8_;
    BadRecords& bad_records_;
  };

  class JsonBlock final : public Block {
   public:
    JsonBlock(const JsonReader& reader, TextBlock text, JsonLayout layout)
        : reader_(reader), text_(std::move(text)), layout_(layout) {}

    std::unique_ptr<RowPart> Read(BadRecords& bad_records) const override {
      return std::make_unique<Part>(reader_, text_, layout_, bad_records);
    }

   private:
    const JsonReader& reader_;
    TextBlock text_;
    JsonLayout layout_;
  };

  class Blocks final : public FileBlocks {
   public:
    Blocks(const JsonReader& reader, const SourceFile& file)
        : reader_(reader), file_(reader.request_, file) {}

    std::shared_ptr<const Block> Next() override {
      auto text = file_.Next();
      return text ? std::make_shared<JsonBlock>(reader_, std::move(*text), file_.layout())
                  : nullptr;
    }
    int64_t bytes_read() const override { return file_.stored_bytes_read(); }

   private:
    const JsonReader& reader_;
    JsonFile file_;
  };

  const ReadRequest& request_;
  JsonDetection detection_;
};

}  // namespace

std::unique_ptr<FormatReader> MakeJsonReader(const ReadRequest& request) {
  return std::make_unique<JsonReader>(request);
}

}  // namespace dremlin::formats

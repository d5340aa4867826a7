// Arrow's reader gives nanoseconds in 64 bits, which wrap around before 1677 and after 2262. So
// timestamps are read again from the ORC library, which has seconds.
#include "formats/arrow/module/orc_stripes.h"

#include <arrow/array/data.h>
#include <arrow/buffer.h>
#include <arrow/io/interfaces.h>
#include <arrow/record_batch.h>

#include <orc/OrcFile.hh>

#include "formats/arrow/module/status.h"

namespace dremlin::formats {
namespace {

class OrcInput final : public orc::InputStream {
 public:
  explicit OrcInput(OrcBytes file) : file_(std::move(file)) {}

  uint64_t getLength() const override { return Check(file_->GetSize()); }
  uint64_t getNaturalReadSize() const override { return uint64_t{128} * 1024; }
  const std::string& getName() const override { return name_; }
  void read(void* buffer, uint64_t length, uint64_t offset) override {
    const auto wanted = static_cast<int64_t>(length);
    if (Check(file_->ReadAt(static_cast<int64_t>(offset), wanted, buffer)) != wanted) {
      throw error::Invalid("The file has less data than its footer says");
    }
  }

 private:
  OrcBytes file_;
  std::string name_;
};

bool HasTimestamps(const arrow::DataType& type) {
  return type.id() == arrow::Type::TIMESTAMP || std::ranges::any_of(type.fields(), [](auto& field) {
           return HasTimestamps(*field->type());
         });
}

void TakeTimestamps(const orc::TimestampVectorBatch& from, arrow::ArrayData& to) {
  // Far past BigQuery's years, so that such a value is refused, and does not overflow.
  constexpr int64_t kMostSeconds = 1'000'000'000'000;
  if (std::cmp_not_equal(from.numElements, to.length)) {
    throw error::Invalid("The file's timestamps are damaged");
  }
  auto* micros = to.GetMutableValues<int64_t>(1);
  for (int64_t i = 0; i < to.length; ++i) {
    if (from.hasNulls && from.notNull[i] == 0) continue;
    micros[i] = std::clamp(from.data[i], -kMostSeconds, kMostSeconds) * 1'000'000 +
                from.nanoseconds[i] / 1'000;
  }
  to.type = arrow::timestamp(arrow::TimeUnit::MICRO);
}

void TakeAllTimestamps(const orc::ColumnVectorBatch& from, arrow::ArrayData& to) {
  if (const auto* times = dynamic_cast<const orc::TimestampVectorBatch*>(&from)) {
    TakeTimestamps(*times, to);
  } else if (const auto* list = dynamic_cast<const orc::ListVectorBatch*>(&from)) {
    TakeAllTimestamps(*list->elements, *to.child_data[0]);
  } else if (const auto* map = dynamic_cast<const orc::MapVectorBatch*>(&from)) {
    TakeAllTimestamps(*map->keys, *to.child_data[0]->child_data[0]);
    TakeAllTimestamps(*map->elements, *to.child_data[0]->child_data[1]);
  } else if (const auto* record = dynamic_cast<const orc::StructVectorBatch*>(&from)) {
    for (size_t i = 0; i < record->fields.size(); ++i) {
      TakeAllTimestamps(*record->fields[i], *to.child_data[i]);
    }
  }
}

}  // namespace

std::shared_ptr<arrow::RecordBatch> ReadOrcStripe(const OrcBytes& file, arrow::MemoryPool* pool,
                                                  int stripe, const std::vector<int>& columns) {
  const auto reader = orc::createReader(std::make_unique<OrcInput>(file), {});
  auto batch = Check(
      Check(arrow::adapters::orc::ORCFileReader::Open(file, pool))->ReadStripe(stripe, columns));
  Check(batch->Validate());
  const auto place = reader->getStripe(stripe);
  for (int i = 0; i < batch->num_columns(); ++i) {
    if (!HasTimestamps(*batch->column_data(i)->type)) continue;
    const auto rows =
        reader->createRowReader(orc::RowReaderOptions()
                                    .range(place->getOffset(), place->getLength())
                                    .include(std::list<uint64_t>{static_cast<uint64_t>(columns[i])})
                                    .setTimezoneName("GMT"));
    const auto values = rows->createRowBatch(place->getNumberOfRows());
    rows->next(*values);
    TakeAllTimestamps(*static_cast<orc::StructVectorBatch&>(*values).fields[0],
                      *batch->column_data(i));
  }
  return arrow::RecordBatch::Make(batch->schema(), batch->num_rows(), batch->column_data());
}

}  // namespace dremlin::formats

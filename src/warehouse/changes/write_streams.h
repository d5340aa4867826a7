// The streams of the Storage Write API. All that a call acknowledges has been committed.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "base/error.h"
#include "catalog/names.h"
#include "types/schema.h"

namespace dremlin {
class Batch;
}

namespace dremlin::warehouse {

struct Context;

struct WriteStreamName {
  static constexpr std::string_view kDefaultId = "_default";

  TableName table;  // It may name a partition.
  std::string id;

  bool is_default() const { return id == kDefaultId; }
  std::string ToString() const {
    return fmt::format("projects/{}/datasets/{}/tables/{}/streams/{}", table.project, table.dataset,
                       table.table, id);
  }
};

struct WriteStream {
  // Rows show in the table at once, when the stream is committed, or when they are flushed.
  enum class Type { kCommitted, kPending, kBuffered };

  WriteStreamName name;
  Type type = Type::kCommitted;
  int64_t creation_micros = 0;
  std::optional<int64_t> commit_micros;
  Schema schema;  // The table's.
  std::string location;
};

// A failure that clients tell from others by a code.
class StreamError : public Error {
 public:
  enum class Cause {
    kAlreadyCommitted,
    kStreamNotFound,
    kWrongType,
    kWrongState,
    kFinalized,
    kExtraFields,
    kOffsetTaken,
    kOffsetTooFar,
  };

  StreamError(Cause cause, const WriteStreamName& stream, std::string message);

  Cause cause() const { return cause_; }
  const std::string& stream() const { return location(); }

 private:
  Cause cause_;
};

WriteStream CreateWriteStream(const Context& context, const TableName& table,
                              WriteStream::Type type);
WriteStream GetWriteStream(const Context& context, const WriteStreamName& name);

// `schema` is that of the rows. With `offset`, the stream must have exactly that many rows. Returns
// the offset of the first row, which the default stream does not have.
std::optional<int64_t> AppendToStream(const Context& context, const WriteStreamName& name,
                                      const Schema& schema, std::shared_ptr<const Batch> rows,
                                      std::optional<int64_t> offset);
// Returns how many rows the stream has.
int64_t FinalizeStream(const Context& context, const WriteStreamName& name);
// Shows the rows of a buffered stream up to and at the offset.
void FlushStream(const Context& context, const WriteStreamName& name, int64_t offset);

struct StreamCommit {
  int64_t micros = 0;
  std::vector<StreamError> errors;  // If there are any, nothing was committed.
};
StreamCommit CommitStreams(const Context& context, const TableName& table,
                           const std::vector<WriteStreamName>& names);

}  // namespace dremlin::warehouse

// Some columns and rows of a table, which are fixed at one moment and can be read many times.
#pragma once

#include <mutex>

#include "warehouse/query/query.h"
#include "warehouse/query/result.h"

namespace dremlin::warehouse {

struct TableReadRequest {
  TableName table;
  std::vector<std::string> columns;  // Empty for all of them.
  std::string row_restriction;       // A GoogleSQL predicate; may be empty.
  std::optional<int64_t> as_of_micros;
  std::optional<double> sample_percent;
};

// Safe to use from many threads.
class TableRead {
 public:
  // Checks the request, and reads nothing yet.
  TableRead(Context context, TableReadRequest request);

  // The table's own fields, in its order. There may be more than were asked for.
  const Schema& schema() const { return schema_; }
  const std::string& location() const { return context_.location; }
  // Both are of the table as it is now, without regard to the restriction.
  int64_t estimated_rows() const { return estimated_rows_; }
  int64_t estimated_bytes() const { return estimated_bytes_; }

  // Throws if the caller, who may come with another token, has lost the right to any of the rows.
  void CheckRights(PrincipalPtr caller) const;

  // Always the same rows in the same order, which are read unless someone still holds them. Null
  // if they were let go and the table can no longer give them.
  std::shared_ptr<const Result> Rows();
  // Passes on the same rows without keeping them, as if they had been read and let go. False, with
  // nothing read, if they have been read before or could not be read again.
  bool ScanIfRepeatable(const engine::RowConsumer& consume);

 private:
  void ChooseColumns(const Table& table);
  PreparedQuery Prepare() const;
  std::shared_ptr<const Result> ReadRows();
  std::shared_ptr<const Result> WholeAnonymousTable() const;

  Context context_;
  TableReadRequest request_;
  Table present_;  // As it was when the read was made.
  Schema schema_;
  int64_t estimated_rows_ = 0;
  int64_t estimated_bytes_ = 0;

  std::mutex mutex_;
  std::optional<PreparedQuery> unread_;
  std::optional<std::string> versions_;
  std::weak_ptr<const Result> rows_;
};

}  // namespace dremlin::warehouse

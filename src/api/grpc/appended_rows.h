// Makes the rows of append requests into batches of a table's columns.
#pragma once

#include "api/grpc/write_api.h"
#include "formats/row_decoder.h"
#include "types/batch.h"
#include "warehouse/context.h"

namespace dremlin::bigquery_storage {

// For one schema of the writer and one of the table.
class AppendedRows {
 public:
  // Throws if the schemas do not fit together.
  AppendedRows(const warehouse::WriteStream& stream, RowFormat format,
               std::string_view writer_schema);

  // Null if any row is bad, in which case `errors` says why.
  std::shared_ptr<const Batch> Decode(const warehouse::Context& context,
                                      const AppendRequest& request,
                                      std::map<size_t, std::string>& errors);

 private:
  // For each column, what gives the default that a missing value takes; null if it takes none.
  using Defaults = std::vector<std::function<Value()>>;

  Defaults DefaultsFor(const warehouse::Context& context, const AppendRequest& request) const;
  void ReadRow(size_t row, const Defaults& defaults, std::span<ColumnWriter* const> columns);

  Schema schema_;
  std::unique_ptr<formats::RowDecoder> decoder_;
};

}  // namespace dremlin::bigquery_storage

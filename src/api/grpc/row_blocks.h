// Encodes the selected fields of a range of rows, a message's worth at a time.
#pragma once

#include "api/bigquery/row_json.h"
#include "api/grpc/read_api.h"
#include "formats/row_encoder.h"

namespace dremlin::bigquery_storage {

class RowBlocks {
 public:
  // `schema` is that of the rows to come.
  RowBlocks(const Schema& schema, const ReadSessionRequest& request);

  const EncodedSchema& schema() const { return encoded_schema_; }

  // Sends those of the rows from `start` up to `end` that come after the offset.
  void Send(const warehouse::Result& rows, size_t start, size_t end, size_t offset,
            const std::function<bool(RowBlock)>& send) const;

 private:
  std::unique_ptr<formats::RowEncoder> NewEncoder() const;

  std::vector<bigquery::SelectedField> selected_;
  Schema schema_;
  formats::IpcCompression compression_;
  EncodedSchema encoded_schema_;
};

}  // namespace dremlin::bigquery_storage

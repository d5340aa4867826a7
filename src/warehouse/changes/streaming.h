// tabledata.insertAll: rows that arrive as JSON, a few at a time.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "base/error.h"
#include "warehouse/context.h"

namespace dremlin::warehouse {

struct StreamedRows {
  struct Row {
    std::string insert_id;  // May be empty.
    std::string json;
  };

  TableName table;
  std::string template_suffix;
  bool skip_invalid_rows = false;
  bool ignore_unknown_values = false;
  std::vector<Row> rows;
};

// Why rows were not stored, by their index.
using RowErrors = std::map<size_t, Error>;

RowErrors InsertAll(const Context& context, const StreamedRows& request);

}  // namespace dremlin::warehouse

// Metadata as tables: the views of INFORMATION_SCHEMA, and __TABLES__.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "types/row_source.h"
#include "warehouse/context.h"

namespace dremlin::warehouse::information_schema {

struct Found {
  Schema schema;
  std::shared_ptr<const RowSource> rows;
  int64_t bytes = 0;  // What BigQuery counts for reading it.
};

// Absent if the path names an ordinary table. Throws for a view or a dataset that does not exist.
std::optional<Found> Find(const Context& context, const std::vector<std::string>& path);

}  // namespace dremlin::warehouse::information_schema

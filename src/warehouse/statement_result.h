// What a statement tells the job that ran it.
#pragma once

#include <memory>
#include <nlohmann/json.hpp>
#include <optional>
#include <string>

#include "types/schema.h"
#include "warehouse/query/result.h"

namespace dremlin::warehouse {

struct DmlCounts {
  int64_t inserted = 0;
  int64_t updated = 0;
  int64_t deleted = 0;

  int64_t total() const { return inserted + updated + deleted; }
};

// Bytes and referenced tables are not here: whatever reads a table charges the context's job.
struct StatementResult {
  std::string statement_type;  // "SELECT", "CREATE_TABLE", "SCRIPT" and so on.
  // Of the rows, or of the table that the statement creates or changes.
  Schema schema;
  std::shared_ptr<const Result> rows;  // Null unless a query ran.
  std::optional<DmlCounts> dml;
  // Further members of REST's statistics.query, such as ddlOperationPerformed.
  nlohmann::json statistics = nlohmann::json::object();
};

}  // namespace dremlin::warehouse

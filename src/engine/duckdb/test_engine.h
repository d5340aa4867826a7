// An engine in memory, for tests that run plans.
#pragma once

#include <duckdb.hpp>

#include "engine/duckdb/execution.h"
#include "engine/duckdb/lowering.h"
#include "types/value_text.h"

namespace dremlin::engine {

class TestEngine {
 public:
  TestEngine() { Install(database_); }

  // Each row as the SQL literals of its values.
  std::vector<std::string> Rows(const sql::plan::Query& query) {
    std::vector<Type> types;
    for (const sql::plan::Column& column : query.columns) types.push_back(column.type);
    Lowering lowering;
    std::vector<std::string> rows;
    Run(connection_, lowering.Select(query), types,
        [&](std::span<const ColumnView> columns, size_t count) {
          for (size_t row = 0; row < count; ++row) {
            std::string& text = rows.emplace_back();
            for (const ColumnView& column : columns)
              text += (text.empty() ? "" : ", ") + ToLiteral({column, row});
          }
        });
    return rows;
  }

 private:
  duckdb::DuckDB database_{nullptr};
  duckdb::Connection connection_{database_};
};

}  // namespace dremlin::engine

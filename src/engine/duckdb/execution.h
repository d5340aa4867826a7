// Runs SQL on DuckDB, and turns its failures into Dremlin's errors.
#pragma once

#include <functional>
#include <span>
#include <string>

#include "base/error.h"
#include "types/column_view.h"

namespace duckdb {
class Connection;
class DuckDB;
class ErrorData;
}  // namespace duckdb

namespace dremlin::engine {

// Adds the functions and settings that lowered SQL relies on. Call it once, after opening.
void Install(duckdb::DuckDB& database);

// Streams a SELECT's rows to `consume`, in order. Its columns must have these types.
using RowConsumer = std::function<void(std::span<const ColumnView> columns, size_t rows)>;
void Run(duckdb::Connection& connection, const std::string& sql, std::span<const Type> types,
         const RowConsumer& consume);

// An Error that a kernel or a row source threw comes back as it was.
Error ErrorOf(const duckdb::ErrorData& failure);

}  // namespace dremlin::engine

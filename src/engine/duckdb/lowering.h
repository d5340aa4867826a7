// Plans as DuckDB's SQL.
#pragma once

#include <functional>
#include <memory>
#include <string>

#include "sql/plan/relation.h"

namespace dremlin::engine {

class Bindings;

// The SQL names kernels, constants and row sources that this object owns, so it must outlive
// every statement that holds its SQL. No user's text is ever part of that SQL.
class Lowering {
 public:
  // Gives a SELECT of the scan's outputs, in order, or of any one column if it has none.
  using ScanSql = std::function<std::string(const sql::plan::Scan&)>;

  explicit Lowering(ScanSql scan_sql = {});
  ~Lowering();

  // A SELECT whose columns are o0, o1 and so on.
  std::string Select(const sql::plan::Query& query);
  // Likewise, of all of a source's columns, in its order.
  std::string Select(std::shared_ptr<const RowSource> rows);
  // An expression.
  std::string Constant(const Value& value);
  // An expression that runs a kernel on SQL expressions of the given types, once for every row.
  struct Argument {
    std::string sql;
    Type type;
  };
  std::string Call(functions::Kernel kernel, const Type& result,
                   const std::vector<Argument>& arguments);

 private:
  ScanSql scan_sql_;
  std::unique_ptr<Bindings> bindings_;
};

}  // namespace dremlin::engine

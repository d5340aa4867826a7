#include "engine/duckdb/lowering.h"

#include "engine/duckdb/sql_writer.h"

namespace dremlin::engine {

Lowering::Lowering(ScanSql scan_sql)
    : scan_sql_(std::move(scan_sql)), bindings_(std::make_unique<Bindings>()) {}

Lowering::~Lowering() = default;

std::string Lowering::Select(const sql::plan::Query& query) {
  return SqlWriter(*bindings_, scan_sql_).Select(query);
}

std::string Lowering::Select(std::shared_ptr<const RowSource> rows) {
  std::vector<size_t> columns(rows->ColumnTypes().size());
  std::iota(columns.begin(), columns.end(), 0);
  return fmt::format("SELECT * FROM row_source({})",
                     bindings_->Address(ScanSite{std::move(rows), columns}));
}

std::string Lowering::Constant(const Value& value) {
  return SqlWriter(*bindings_, scan_sql_).Constant(value);
}

std::string Lowering::Call(functions::Kernel kernel, const Type& result,
                           const std::vector<Argument>& arguments) {
  CallSite site{.kernel = kernel, .is_volatile = true, .result = result};
  std::string operands;
  for (const auto& [sql, type] : arguments) {
    site.arguments.push_back(type);
    operands += ", " + sql;
  }
  return fmt::format("kernel({}{})", bindings_->Address(std::move(site)), operands);
}

}  // namespace dremlin::engine

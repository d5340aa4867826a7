// Multi-statement transactions. One reads the catalog and the rows as they were when it began, and
// keeps its DML in private tables until it commits.
#pragma once

#include <map>
#include <memory>
#include <string>

#include "engine/duckdb/storage/table_writer.h"
#include "warehouse/context.h"

namespace dremlin::warehouse {

// For one job at a time.
class Transaction {
 public:
  explicit Transaction(Warehouse& warehouse);
  Transaction(const Transaction&) = delete;
  Transaction& operator=(const Transaction&) = delete;
  ~Transaction();

  const std::string& id() const { return id_; }
  const Catalog& catalog() const { return catalog_; }
  // The rows that it sees of a table in its catalog.
  std::vector<storage::TableSlice> SlicesOf(const TablePtr& table) const;

  // Lets `write` change the table's private rows. If it throws, they stay as they were.
  void WritePrivately(const Context& context, const TablePtr& table,
                      const std::function<void(storage::TableWriter&)>& write);
  // Takes over what the catalog has for a temporary table, whose DDL commits at once.
  void Adopt(const Catalog& committed, const TableName& name);
  void Commit(const Context& context);

 private:
  void Discard(const TableName& name);

  Warehouse& warehouse_;
  std::string id_;
  Catalog catalog_;
  std::map<TableName, storage::PrivateRows> private_rows_;
};

// Put it in Context::transaction. To roll it back, let go of it.
inline std::shared_ptr<Transaction> BeginTransaction(const Context& context) {
  return std::make_shared<Transaction>(*context.warehouse);
}

// Commits Context::transaction, or throws if another job has changed the same rows' table.
// Either way the transaction is over, and the caller lets go of it.
inline void CommitTransaction(const Context& context) { context.transaction->Commit(context); }

}  // namespace dremlin::warehouse

#include "engine/duckdb/storage/connection.h"

#include <duckdb.hpp>
#include <duckdb/catalog/catalog_entry/schema_catalog_entry.hpp>
#include <duckdb/catalog/catalog_entry/table_catalog_entry.hpp>
#include <duckdb/main/attached_database.hpp>
#include <duckdb/main/client_context_state.hpp>
#include <duckdb/parser/parsed_data/create_table_info.hpp>
#include <duckdb/storage/data_table.hpp>
#include <duckdb/storage/table/delete_state.hpp>
#include <duckdb/transaction/meta_transaction.hpp>
#include <duckdb/transaction/transaction.hpp>

#include "engine/duckdb/storage/engine_instance.h"
#include "engine/duckdb/storage/log_sync.h"
#include "engine/duckdb/storage/profile.h"
#include "engine/duckdb/vectors.h"

namespace dremlin::storage {
namespace {

// The engine forgets an interrupt as it starts a statement, so this repeats it.
class StopWatcher final : public duckdb::ClientContextState {
 public:
  void Watch(std::stop_token stop) { stop_ = std::move(stop); }

  void QueryBegin(duckdb::ClientContext& context) override {
    if (stop_.stop_requested()) context.Interrupt();
  }

 private:
  std::stop_token stop_;
};

// The engine reports every failed commit as a conflict, and tells the cause only to a listener.
class RollbackCause final : public duckdb::ClientContextState {
 public:
  using ClientContextState::TransactionRollback;
  void TransactionRollback(duckdb::MetaTransaction& /*transaction*/,
                           duckdb::ClientContext& /*context*/,
                           duckdb::optional_ptr<duckdb::ErrorData> cause) override {
    last = cause ? *cause : duckdb::ErrorData();
  }

  duckdb::ErrorData last;
};

void CommitOrExplain(duckdb::ClientContext& context) {
  const auto cause = context.registered_state->GetOrCreate<RollbackCause>("dremlin_rollback");
  try {
    context.transaction.Commit();
  } catch (const duckdb::TransactionException&) {
    if (cause->last.HasError()) cause->last.Throw();
    throw;
  }
}

// For the engine's calls that fail by throwing.
void Translated(const std::function<void()>& call) {
  try {
    call();
  } catch (const duckdb::Exception& failure) {
    throw engine::ErrorOf(duckdb::ErrorData(failure));
  }
}

duckdb::Catalog& CatalogOf(duckdb::ClientContext& context) {
  return duckdb::Catalog::GetCatalog(context, INVALID_CATALOG);
}

duckdb::optional_ptr<duckdb::CatalogEntry> FindTable(duckdb::ClientContext& context,
                                                     const std::string& name) {
  return CatalogOf(context).GetEntry(
      context, DEFAULT_SCHEMA, duckdb::EntryLookupInfo(duckdb::CatalogType::TABLE_ENTRY, name),
      duckdb::OnEntryNotFound::RETURN_NULL);
}

duckdb::TableCatalogEntry& TableToModify(duckdb::ClientContext& context, const std::string& name,
                                         duckdb::DatabaseModificationType how) {
  context.transaction.ActiveTransaction().ModifyDatabase(CatalogOf(context).GetAttached(), how);
  return FindTable(context, name)->Cast<duckdb::TableCatalogEntry>();
}

// `fill` gets each chunk, and the number of its first row.
void AppendChunks(
    duckdb::ClientContext& context, const std::string& table, size_t rows,
    const std::function<void(duckdb::TableCatalogEntry&, duckdb::DataChunk&, size_t)>& fill) {
  Translated([&] {
    auto& entry = TableToModify(context, table, duckdb::DatabaseModificationType::INSERT_DATA);
    for (size_t first = 0; first < rows; first += STANDARD_VECTOR_SIZE) {
      duckdb::DataChunk chunk;
      chunk.Initialize(context, entry.GetTypes());
      chunk.SetCardinality(std::min<size_t>(STANDARD_VECTOR_SIZE, rows - first));
      fill(entry, chunk, first);
      entry.GetStorage().LocalAppend(entry, context, chunk, {});
    }
  });
}

duckdb::Value EngineValue(const Connection::Row::value_type& value) {
  if (const int64_t* number = std::get_if<int64_t>(&value)) return duckdb::Value::BIGINT(*number);
  const auto& text = std::get<std::string>(value);
  return text.empty() ? duckdb::Value(duckdb::LogicalType::VARCHAR) : duckdb::Value(text);
}

}  // namespace

Connection::Connection(DatabaseFile& file, std::stop_token stop, Start start)
    : file_(file), stop_(std::move(stop)) {
  if (start == Start::kAfterCheckpoint) pass_.emplace(file.gate_, stop_);
  instance_ = file.Instance();
  connection_ = instance_->TakeConnection();
  connection_->context->registered_state->GetOrCreate<StopWatcher>("dremlin_stop")->Watch(stop_);
}

// The engine rolls back when a connection closes, so only a clean one is kept.
Connection::~Connection() {
  if (stop_.stop_requested() || std::uncaught_exceptions() > 0) return;
  try {
    duckdb::TransactionContext& transaction = connection_->context->transaction;
    if (transaction.HasActiveTransaction()) transaction.Rollback(nullptr);
    instance_->GiveBack(std::move(connection_));
  } catch (const std::exception&) {
    connection_.reset();
  }
}

void Connection::Begin() {
  duckdb::ClientContext& context = *connection_->context;
  if (context.transaction.HasActiveTransaction()) return;
  Translated([&] {
    context.transaction.SetAutoCommit(false);
    duckdb::Transaction::Get(context, CatalogOf(context));
  });
}

void Connection::Commit() {
  CommitWithoutWaiting();
  file_.AwaitDisk();
}

void Connection::CommitWithoutWaiting() {
  duckdb::ClientContext& context = *connection_->context;
  if (stop_.stop_requested()) throw error::Cancelled();
  if (!context.transaction.HasActiveTransaction()) return;
  const auto commit = [&] {
    Translated([&] { LogSync::Defer([&] { CommitOrExplain(context); }); });
  };
  if (!context.transaction.ActiveTransaction().ModifiedDatabase()) return commit();
  file_.Commit(*instance_, stop_, commit);
}

void Connection::RunInterruptibly(const std::function<void()>& statement) {
  const std::stop_callback interrupt(stop_, [&] { connection_->Interrupt(); });
  try {
    if (!stop_.stop_requested()) Translated(statement);
  } catch (const Error& failure) {
    if (failure.reason() != Reason::kInternalError) throw;
    throw instance_->failure().value_or(failure);
  }
  if (stop_.stop_requested()) throw error::Cancelled();
  // A checkpoint that failed meanwhile may have left rows out of what the statement read.
  if (std::optional<Error> failure = instance_->failure()) throw *std::move(failure);
}

void Connection::Execute(const std::string& sql) {
  Begin();
  RunInterruptibly([&] {
    const auto result = connection_->Query(sql);
    if (result->HasError()) throw engine::ErrorOf(result->GetErrorObject());
  });
}

void Connection::Select(const std::string& sql, std::span<const Type> types,
                        const engine::RowConsumer& consume) {
  RunInterruptibly([&] { engine::Run(*connection_, sql, types, consume); });
}

nlohmann::json Connection::SelectAndProfile(const std::string& sql, std::span<const Type> types,
                                            const engine::RowConsumer& consume) {
  return Profile(*connection_, [&] { Select(sql, types, consume); });
}

std::vector<int64_t> Connection::SelectNumbers(const std::string& sql, size_t columns) {
  std::vector<int64_t> numbers;
  Select(sql, std::vector<Type>(columns, kInt64),
         [&](std::span<const ColumnView> views, size_t rows) {
           for (size_t row = 0; row < rows; ++row) {
             for (const ColumnView& view : views) {
               numbers.push_back(view.IsNull(row) ? 0 : view.Get<int64_t>(row));
             }
           }
         });
  return numbers;
}

void Connection::CreateTable(const std::string& table, std::span<const std::string> names,
                             std::span<const Type> types) {
  Begin();
  duckdb::ClientContext& context = *connection_->context;
  Translated([&] {
    duckdb::Catalog& catalog = CatalogOf(context);
    auto definition =
        duckdb::make_uniq<duckdb::CreateTableInfo>(catalog.GetName(), DEFAULT_SCHEMA, table);
    for (size_t i = 0; i < names.size(); ++i) {
      definition->columns.AddColumn({names[i], engine::LogicalTypeOf(types[i])});
    }
    context.transaction.ActiveTransaction().ModifyDatabase(
        catalog.GetAttached(), duckdb::DatabaseModificationType::CREATE_CATALOG_ENTRY);
    catalog.CreateTable(context, std::move(definition));
  });
}

void Connection::Append(const std::string& table, std::span<const std::string> names,
                        std::span<const ColumnView> columns, size_t rows) {
  if (stop_.stop_requested()) throw error::Cancelled();
  Begin();
  AppendChunks(*connection_->context, table, rows,
               [&](duckdb::TableCatalogEntry& entry, duckdb::DataChunk& chunk, size_t first) {
                 std::vector<bool> is_named(chunk.ColumnCount());
                 for (size_t i = 0; i < names.size(); ++i) {
                   const size_t place = entry.GetColumn(names[i]).Physical().index;
                   is_named[place] = true;
                   engine::VectorWriter(chunk.data[place], columns[i].type)
                       .CopyRows(0, columns[i], first, chunk.size());
                 }
                 for (size_t place = 0; place < is_named.size(); ++place) {
                   if (!is_named[place])
                     chunk.data[place].Reference(duckdb::Value(chunk.data[place].GetType()));
                 }
               });
}

void Connection::Append(const std::string& table, const std::vector<Row>& rows) {
  if (rows.empty()) return;
  Begin();
  AppendChunks(*connection_->context, table, rows.size(),
               [&](duckdb::TableCatalogEntry& /*entry*/, duckdb::DataChunk& chunk, size_t first) {
                 for (size_t row = 0; row < chunk.size(); ++row) {
                   for (size_t column = 0; column < chunk.ColumnCount(); ++column) {
                     chunk.SetValue(column, row, EngineValue(rows[first + row][column]));
                   }
                 }
               });
}

void Connection::Delete(const std::string& table,
                        const std::function<std::vector<int64_t>()>& find_rowids) {
  Begin();
  duckdb::ClientContext& context = *connection_->context;
  Translated([&] {
    auto& entry = TableToModify(context, table, duckdb::DatabaseModificationType::DELETE_DATA);
    std::vector<int64_t> rowids = find_rowids();
    std::ranges::sort(rowids);
    const auto state = entry.GetStorage().InitializeDelete(entry, context, {});
    for (size_t first = 0; first < rowids.size(); first += STANDARD_VECTOR_SIZE) {
      duckdb::Vector some(duckdb::LogicalType::ROW_TYPE, duckdb::data_ptr_cast(&rowids[first]));
      entry.GetStorage().Delete(*state, context, some,
                                std::min<size_t>(STANDARD_VECTOR_SIZE, rowids.size() - first));
    }
  });
}

void Connection::WithContext(const std::function<void(duckdb::ClientContext&)>& work) {
  Begin();
  RunInterruptibly([&] { work(*connection_->context); });
}

bool Connection::HasTable(const std::string& name) {
  Begin();
  return FindTable(*connection_->context, name) != nullptr;
}

std::vector<std::string> Connection::TableNames() {
  Begin();
  duckdb::ClientContext& context = *connection_->context;
  std::vector<std::string> names;
  CatalogOf(context)
      .GetSchema(context, DEFAULT_SCHEMA)
      .Scan(context, duckdb::CatalogType::TABLE_ENTRY,
            [&](const duckdb::CatalogEntry& entry) { names.push_back(entry.name); });
  return names;
}

}  // namespace dremlin::storage

// CREATE and DROP for search and vector indexes, which are only metadata.
#include "warehouse/ddl/options.h"
#include "warehouse/ddl/statements.h"
#include "warehouse/ddl/table_clauses.h"

namespace dremlin::warehouse::ddl {
namespace {

Index::Kind IndexKindOf(ast::ObjectKind kind) {
  return kind == ast::ObjectKind::kSearchIndex ? Index::Kind::kSearch : Index::Kind::kVector;
}

bool CanIndex(Index::Kind kind, const Type& type) {
  if (kind == Index::Kind::kVector) return type == Type::ArrayOf(kFloat64);
  return type.Contains(kString) || type.Contains(kJson) || type.Contains(kInt64) ||
         type.Contains(kTimestamp);
}

void AddColumn(const Table& table, const ast::Identifier& column, Index& index) {
  const Field& field = table.schema[ColumnIndex(table, column)];
  if (!CanIndex(index.kind, field.type())) {
    throw error::At(column.position, "Column {} of type {} cannot be in a {} index", field.name,
                    field.type(), index.kind == Index::Kind::kSearch ? "search" : "vector");
  }
  if (std::ranges::count(index.columns, field.name) > 0) {
    throw error::At(column.position, "Column {} is already in the index", field.name);
  }
  index.columns.push_back(field.name);
}

Index IndexOf(const Context& context, const ast::CreateIndex& create, const Table& table) {
  Index index{.kind = IndexKindOf(create.head.kind),
              .name = create.head.name.ToString(),
              .creation_micros = NowMicros()};
  for (const ast::Identifier& column : create.columns) AddColumn(table, column, index);
  for (const ast::Identifier& column : create.stored_columns) ColumnIndex(table, column);
  ApplyOptions(context, create.options, index);
  if (index.kind == Index::Kind::kVector && !index.options.contains("index_type")) {
    throw error::InvalidQuery("Option 'index_type' is missing or empty.");
  }
  return index;
}

// A table has at most one index of each kind.
DdlOperation PutIndex(Index index, IfExists if_exists, Table& table) {
  const auto existing = std::ranges::find(table.indexes, index.kind, &Index::kind);
  if (existing == table.indexes.end()) {
    table.indexes.push_back(std::move(index));
    return DdlOperation::kCreate;
  }
  if (existing->name != index.name || if_exists == IfExists::kFail) {
    throw error::AlreadyExists(
        "Index", fmt::format("{} on table {}", existing->name, table.name.ToString()));
  }
  if (if_exists == IfExists::kSkip) return DdlOperation::kSkip;
  *existing = std::move(index);
  return DdlOperation::kReplace;
}

void Apply(const Context& context, const ast::AlterAction& action, const Table& table,
           Index& index) {
  if (action.kind == ast::AlterAction::kSetOptions)
    return ApplyOptions(context, action.options, index);
  const ast::Identifier& column = action.column.name;
  if (index.columns.empty()) throw error::At(action.position, "The index is on ALL COLUMNS");
  const auto found =
      std::ranges::find(index.columns, table.schema[ColumnIndex(table, column)].name);
  const bool adds = action.kind == ast::AlterAction::kAddColumn;
  if (action.may_skip && adds == (found != index.columns.end())) return;
  if (adds) return AddColumn(table, column, index);
  if (found == index.columns.end() || index.columns.size() == 1) {
    throw error::At(column.position, "Column {} is not in the index, or is its only column",
                    column.name);
  }
  index.columns.erase(found);
}

// `statement` is an ALTER or a DROP.
StatementResult ChangeIndex(
    const Context& context, std::string_view verb, const auto& statement,
    const std::function<void(Table&, std::vector<Index>::iterator)>& change) {
  const TableName name = context.ResolveTableName(statement.table.ResourceParts());
  const std::string index_name = statement.name.ToString();
  std::string_view operation = verb;
  UpdateTable(context, name, [&](Table& table) {
    const auto index = std::ranges::find(table.indexes, IndexKindOf(statement.kind), &Index::kind);
    if (index != table.indexes.end() && index->name == index_name) return change(table, index);
    if (!statement.if_exists) {
      throw error::NotFound("Index", fmt::format("{} on table {}", index_name, name.ToString()));
    }
    operation = "SKIP";
  });
  return DdlResult(verb, statement.kind, operation, "ddlTargetTable", ReferenceJson(name));
}

}  // namespace

StatementResult CreateIndex(const Context& context, const ast::CreateIndex& create) {
  const TableName name = context.ResolveTableName(create.table.ResourceParts());
  DdlOperation operation = DdlOperation::kCreate;
  UpdateTable(context, name, [&](Table& table) {
    if (table.kind != TableKind::kTable) throw WrongKind(table);
    operation = PutIndex(IndexOf(context, create, table), IfExistsOf(create.head), table);
  });
  return DdlResult("CREATE", create.head.kind, DdlOperationName(operation), "ddlTargetTable",
                   ReferenceJson(name));
}

StatementResult AlterIndex(const Context& context, const ast::Alter& alter) {
  return ChangeIndex(context, "ALTER", alter, [&](Table& table, auto index) {
    for (const ast::AlterAction& action : alter.actions) Apply(context, action, table, *index);
  });
}

StatementResult DropIndex(const Context& context, const ast::Drop& drop) {
  return ChangeIndex(context, "DROP", drop,
                     [](Table& table, auto index) { table.indexes.erase(index); });
}

}  // namespace dremlin::warehouse::ddl

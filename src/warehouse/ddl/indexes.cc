// CREATE and DROP for search and vector indexes, which are only metadata.
#include "base/ascii.h"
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

Index IndexOf(const Context& context, const ast::CreateIndex& create, const Table& table) {
  Index index{.kind = IndexKindOf(create.head.kind),
              .name = create.head.name.ToString(),
              .creation_micros = NowMicros()};
  for (const ast::Identifier& column : create.columns) {
    const Field& field = table.schema[ColumnIndex(table, column)];
    if (!CanIndex(index.kind, field.type())) {
      throw error::At(column.position, "Column {} of type {} cannot be in a {}", field.name,
                      field.type(), ToLower(ast::ObjectKindName(create.head.kind)));
    }
    index.columns.push_back(field.name);
  }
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

StatementResult DropIndex(const Context& context, const ast::Drop& drop) {
  const TableName name = context.ResolveTableName(drop.table.ResourceParts());
  bool found = false;
  UpdateTable(context, name, [&](Table& table) {
    found = std::erase_if(table.indexes, [&](const Index& index) {
              return index.kind == IndexKindOf(drop.kind) && index.name == drop.name.ToString();
            }) > 0;
    if (!found && !drop.if_exists) {
      throw error::NotFound("Index",
                            fmt::format("{} on table {}", drop.name.ToString(), name.ToString()));
    }
  });
  return DdlResult("DROP", drop.kind, found ? "DROP" : "SKIP", "ddlTargetTable",
                   ReferenceJson(name));
}

}  // namespace dremlin::warehouse::ddl

// DROP for tables and views of every kind, and TRUNCATE TABLE.
#include "warehouse/ddl/statements.h"

namespace dremlin::warehouse::ddl {

StatementResult DropAnyTable(const Context& context, const ast::Drop& drop) {
  const TableName name = context.ResolveTableName(drop.name.ResourceParts());
  const TablePtr table = FindTarget(context, name, drop.if_exists);
  if (table) {
    CheckKind(*table, drop.kind);
    DropTable(context, name);
  }
  return DdlResult("DROP", drop.kind, table ? "DROP" : "SKIP", "ddlTargetTable",
                   ReferenceJson(name));
}

StatementResult Truncate(const Context& context, const ast::Truncate& truncate) {
  const TableName name = context.ResolveTableName(truncate.table.ResourceParts());
  return {.statement_type = "TRUNCATE_TABLE",
          .dml = DmlCounts{.deleted = TruncateTable(context, name)}};
}

}  // namespace dremlin::warehouse::ddl

// One function for each kind of DDL statement, and what they share.
#pragma once

#include "catalog/resource_json.h"
#include "catalog/table_rules.h"
#include "warehouse/ddl/run.h"

namespace dremlin::warehouse::ddl {

namespace ast = sql::ast;

StatementResult CreateSchema(const Context& context, const ast::CreateSchema& create);
StatementResult AlterSchema(const Context& context, const ast::Alter& alter);
StatementResult DropSchema(const Context& context, const ast::Drop& drop);
StatementResult UndropSchema(const Context& context, const ast::UndropSchema& undrop);

// These take every kind of table and view.
StatementResult CreateAnyTable(const Context& context, const ast::CreateTable& create,
                               Temporaries& temporaries);
StatementResult AlterAnyTable(const Context& context, const ast::Alter& alter);
StatementResult DropAnyTable(const Context& context, const ast::Drop& drop);
StatementResult Truncate(const Context& context, const ast::Truncate& truncate);

StatementResult CreateAnyRoutine(const Context& context, const ast::CreateRoutine& create,
                                 Temporaries& temporaries);
StatementResult DropAnyRoutine(const Context& context, const ast::Drop& drop,
                               Temporaries& temporaries);

StatementResult CreateIndex(const Context& context, const ast::CreateIndex& create);
StatementResult AlterIndex(const Context& context, const ast::Alter& alter);
StatementResult DropIndex(const Context& context, const ast::Drop& drop);

StatementResult CreatePolicy(const Context& context, const ast::CreateRowAccessPolicy& create);
StatementResult DropPolicies(const Context& context, const ast::Drop& drop);
StatementResult GrantOrRevoke(const Context& context, const ast::Grant& grant);

StatementResult ExportData(const Context& context, const ast::ExportData& statement);
StatementResult LoadData(const Context& context, const ast::LoadData& load,
                         Temporaries& temporaries);

// A result whose type is the verb and the kind, such as DROP_VIEW. `operation` is REST's
// ddlOperationPerformed, and `target` the member of the statistics that holds `reference`.
StatementResult DdlResult(std::string_view verb, ast::ObjectKind kind, std::string_view operation,
                          std::string_view target, Json reference);

// The words by which SQL calls it.
ast::ObjectKind ObjectKindOf(TableKind kind);
ast::ObjectKind ObjectKindOf(RoutineKind kind);
IfExists IfExistsOf(const ast::CreateHead& head);
std::vector<std::string> NamesOf(const std::vector<ast::Identifier>& identifiers);
// Null if the table is missing and may be. Its dataset must exist all the same.
TablePtr FindTarget(const Context& context, const TableName& name, bool may_be_missing);
// Throws unless a statement that says `kind` may act on the table. TABLE covers external tables.
void CheckKind(const Table& table, ast::ObjectKind kind);

}  // namespace dremlin::warehouse::ddl

#include "base/ascii.h"
#include "base/overloaded.h"
#include "warehouse/ddl/statements.h"

namespace dremlin::warehouse::ddl {
namespace {

using ast::ObjectKind;

StatementResult Drop(const Context& context, const ast::Drop& drop, Temporaries& temporaries) {
  switch (drop.kind) {
    case ObjectKind::kSchema:
      return DropSchema(context, drop);
    case ObjectKind::kFunction:
    case ObjectKind::kAggregateFunction:
    case ObjectKind::kTableFunction:
    case ObjectKind::kProcedure:
      return DropAnyRoutine(context, drop, temporaries);
    case ObjectKind::kSearchIndex:
    case ObjectKind::kVectorIndex:
      return DropIndex(context, drop);
    case ObjectKind::kRowAccessPolicy:
      return DropPolicies(context, drop);
    default:
      return DropAnyTable(context, drop);
  }
}

}  // namespace

StatementResult Run(const Context& context, const ast::Ddl& statement, Temporaries& temporaries) {
  return Match(
      statement.node, [&](const ast::CreateSchema& node) { return CreateSchema(context, node); },
      [&](const ast::UndropSchema& node) { return UndropSchema(context, node); },
      [&](const ast::CreateTable& node) { return CreateAnyTable(context, node, temporaries); },
      [&](const ast::CreateRoutine& node) { return CreateAnyRoutine(context, node, temporaries); },
      [&](const ast::CreateIndex& node) { return CreateIndex(context, node); },
      [&](const ast::CreateRowAccessPolicy& node) { return CreatePolicy(context, node); },
      [&](const ast::Alter& node) {
        if (!node.table.names.empty()) return AlterIndex(context, node);
        return node.kind == ObjectKind::kSchema ? AlterSchema(context, node)
                                                : AlterAnyTable(context, node);
      },
      [&](const ast::Drop& node) { return Drop(context, node, temporaries); },
      [&](const ast::Truncate& node) { return Truncate(context, node); },
      [&](const ast::Grant& node) { return GrantOrRevoke(context, node); },
      [&](const ast::ExportData& node) { return ExportData(context, node); },
      [&](const ast::LoadData& node) { return LoadData(context, node, temporaries); });
}

StatementResult DdlResult(std::string_view verb, ObjectKind kind, std::string_view operation,
                          std::string_view target, Json reference) {
  if (kind == ObjectKind::kAggregateFunction) kind = ObjectKind::kFunction;
  StatementResult result{fmt::format("{}_{}", verb, ast::ObjectKindName(kind))};
  std::ranges::replace(result.statement_type, ' ', '_');
  result.statistics["ddlOperationPerformed"] = operation;
  result.statistics[target] = std::move(reference);
  return result;
}

ObjectKind ObjectKindOf(TableKind kind) {
  constexpr std::array kKinds = {ObjectKind::kTable, ObjectKind::kView,
                                 ObjectKind::kMaterializedView, ObjectKind::kSnapshot,
                                 ObjectKind::kExternalTable};
  return kKinds[static_cast<size_t>(kind)];
}

ObjectKind ObjectKindOf(RoutineKind kind) {
  constexpr std::array kKinds = {ObjectKind::kFunction, ObjectKind::kAggregateFunction,
                                 ObjectKind::kTableFunction, ObjectKind::kProcedure};
  return kKinds[static_cast<size_t>(kind)];
}

IfExists IfExistsOf(const ast::CreateHead& head) {
  if (head.or_replace) return IfExists::kReplace;
  return head.if_not_exists ? IfExists::kSkip : IfExists::kFail;
}

std::vector<std::string> NamesOf(const std::vector<ast::Identifier>& identifiers) {
  std::vector<std::string> names;
  for (const ast::Identifier& identifier : identifiers) names.push_back(identifier.name);
  return names;
}

TablePtr FindTarget(const Context& context, const TableName& name, bool may_be_missing) {
  const Catalog catalog = context.catalog();
  // A script has no dataset of its own before its first temporary table.
  if (!EqualsIgnoreCase(name.dataset, "_SESSION")) catalog.GetDataset(name.parent());
  return may_be_missing ? catalog.FindTable(name) : catalog.GetTable(name);
}

void CheckKind(const Table& table, ObjectKind kind) {
  const bool is_external_table = kind == ObjectKind::kTable && table.kind == TableKind::kExternal;
  if (ObjectKindOf(table.kind) != kind && !is_external_table) throw WrongKind(table);
}

}  // namespace dremlin::warehouse::ddl

#include "warehouse/ddl/row_access.h"

#include "engine/duckdb/storage/database.h"
#include "sql/syntax/parser.h"
#include "warehouse/access/rights.h"
#include "warehouse/ddl/principals.h"
#include "warehouse/ddl/statements.h"
#include "warehouse/query/environment.h"
#include "warehouse/query/query.h"

namespace dremlin::warehouse::ddl {
namespace {

constexpr ast::ObjectKind kPolicy = ast::ObjectKind::kRowAccessPolicy;

bool AppliesTo(const RowAccessPolicy& policy, const Principal& caller) {
  return std::ranges::any_of(policy.grantees,
                             [&](const std::string& grantee) { return Includes(grantee, caller); });
}

bool IsTrue(const ast::Expr& filter) {
  const auto* literal = filter.As<ast::Literal>();
  return literal && literal->kind == ast::Literal::kTrue;
}

ast::ExprPtr FilterFor(const Principal& caller, const Table& table) {
  if (table.row_access_policies.empty()) return nullptr;
  ast::Operation any{"$OR"};
  for (const RowAccessPolicy& policy : table.row_access_policies) {
    if (!AppliesTo(policy, caller)) continue;
    any.operands.push_back(sql::ParseExpressionText(policy.filter));
    if (IsTrue(*any.operands.back())) return nullptr;
  }
  if (any.operands.empty()) return ast::MakeExpr({}, ast::Literal{ast::Literal::kFalse});
  return any.operands.size() == 1 ? any.operands[0] : ast::MakeExpr({}, std::move(any));
}

// The version whose policies now guard the rows of this one. A job that overwrote the table removed
// the policies only for its own rows. Null if none is kept, as of a transaction's own table.
TablePtr RulingVersion(const Context& context, const Table& table) {
  for (const TablePtr& version : context.warehouse->database().VersionsSince(table)) {
    if (version->stored.id == table.stored.id || !version->row_access_policies.empty())
      return version;
  }
  return nullptr;
}

// Otherwise a filter of the later version would mean something else in the earlier.
bool KeepsColumnNames(const Table& earlier, const Table& later) {
  const size_t count = earlier.schema.size();
  return std::ranges::equal(earlier.column_ids, later.column_ids | std::views::take(count)) &&
         std::ranges::equal(earlier.schema, later.schema | std::views::take(count), {},
                            &Field::name, &Field::name);
}

Error RowsAreHidden(const TableName& table) {
  return error::Of(
      Reason::kAccessDenied,
      "Access Denied: Table {}: User does not have full access to the table due to row "
      "access policies.",
      table.ToString());
}

// Analyses SELECT * FROM table WHERE filter. A filter cannot qualify a column by the table's name.
void CheckFilter(const Context& context, const TableName& table, const std::string& filter) {
  ast::Select select{.items = {{.star = ast::Star{}}}, .where = sql::ParseExpressionText(filter)};
  const ast::Path path{{{table.project}, {table.dataset}, {table.table}}};
  select.from = std::make_shared<const ast::From>(
      ast::From{.node = ast::TablePath{path}, .alias = {"$table"}});
  const PreparedQuery query(ContextOfDefinition(context, table.project),
                            ast::Query{.body = std::move(select)});
}

std::string Describe(const TableName& table, std::string_view policy) {
  return fmt::format("{} on table {}", policy, table.ToString());
}

StatementResult PolicyResult(std::string_view verb, std::string_view operation,
                             const TableName& table, const std::string& policy) {
  StatementResult result =
      DdlResult(verb, kPolicy, operation, "ddlTargetTable", ReferenceJson(table));
  if (!policy.empty()) {
    (result.statistics["ddlTargetRowAccessPolicy"] = ReferenceJson(table))["policyId"] = policy;
  }
  return result;
}

}  // namespace

ast::ExprPtr VisibleRows(const Context& context, const Table& table) {
  const TablePtr ruling = context.transaction ? RulingVersion(context, table) : nullptr;
  if (!ruling) return FilterFor(context.caller(), table);
  ast::ExprPtr filter = FilterFor(context.caller(), *ruling);
  if (filter && !KeepsColumnNames(table, *ruling)) throw RowsAreHidden(table.name);
  return filter;
}

void RequireAllRows(const Context& context, const Table& table) {
  access::Require(context, access::Level::kRead, table.name);
  if (VisibleRows(context, table)) throw RowsAreHidden(table.name);
}

void RequireAllRowsSince(const Context& context, const Table& past) {
  RequireAllRows(context, past);
  for (const TablePtr& version : context.warehouse->database().VersionsSince(past)) {
    if (FilterFor(context.caller(), *version)) throw RowsAreHidden(past.name);
  }
}

void RequireSameRows(const Context& context, const Principal& earlier, const Table& seen) {
  access::Require(context, access::Level::kRead, seen.name);
  const TablePtr ruling = RulingVersion(context, seen);
  if (!ruling || !FilterFor(context.caller(), *ruling)) return;
  const auto is_lost = [&](const RowAccessPolicy& old) {
    return AppliesTo(old, earlier) &&
           std::ranges::none_of(ruling->row_access_policies, [&](const RowAccessPolicy& policy) {
             return policy.filter == old.filter && AppliesTo(policy, context.caller());
           });
  };
  if (seen.row_access_policies.empty() || std::ranges::any_of(seen.row_access_policies, is_lost)) {
    throw RowsAreHidden(seen.name);
  }
}

DdlOperation PutRowAccessPolicy(const Context& context, const TableName& table,
                                RowAccessPolicy policy, IfExists if_exists) {
  for (const std::string& grantee : policy.grantees) CheckPrincipal(grantee);
  CheckFilter(context, table, policy.filter);
  policy.creation_micros = policy.modified_micros = NowMicros();
  DdlOperation operation = DdlOperation::kCreate;
  UpdateTable(context, table, [&](Table& changed) {
    if (changed.is_view()) throw WrongKind(changed);
    std::vector<RowAccessPolicy>& policies = changed.row_access_policies;
    const auto existing = std::ranges::find(policies, policy.name, &RowAccessPolicy::name);
    if (existing == policies.end()) return policies.push_back(policy);
    if (if_exists == IfExists::kFail) {
      throw error::AlreadyExists("RowAccessPolicy", Describe(table, policy.name));
    }
    operation = if_exists == IfExists::kSkip ? DdlOperation::kSkip : DdlOperation::kReplace;
    policy.creation_micros = existing->creation_micros;
    if (operation == DdlOperation::kReplace) *existing = policy;
  });
  return operation;
}

void DropRowAccessPolicy(const Context& context, const TableName& table, const std::string& name,
                         bool force) {
  UpdateTable(context, table, [&](Table& changed) {
    std::vector<RowAccessPolicy>& policies = changed.row_access_policies;
    if (std::erase_if(policies, [&](const auto& policy) { return policy.name == name; }) == 0) {
      throw error::NotFound("RowAccessPolicy", Describe(table, name));
    }
    if (policies.empty() && !force) {
      throw error::Invalid(
          "Dropping the last row access policy would make the table {} accessible to all users who "
          "have access to the table. If this is intended, please use a DROP ALL statement instead.",
          table.ToString());
    }
  });
}

StatementResult CreatePolicy(const Context& context, const ast::CreateRowAccessPolicy& create) {
  const TableName table = context.ResolveTableName(create.table.ResourceParts());
  const std::string name = create.head.name.ToString();
  const DdlOperation operation = PutRowAccessPolicy(
      context, table, {name, create.filter.text, PrincipalsOf(context, create.grantees)},
      IfExistsOf(create.head));
  return PolicyResult("CREATE", DdlOperationName(operation), table, name);
}

StatementResult DropPolicies(const Context& context, const ast::Drop& drop) {
  const TableName table = context.ResolveTableName(drop.table.ResourceParts());
  access::Require(context, access::Level::kOwn, table);
  const std::string name = drop.name.ToString();
  StatementResult result = PolicyResult("DROP", "DROP", table, name);
  if (name.empty()) {
    UpdateTable(context, table, [&](Table& changed) {
      result.statistics["ddlAffectedRowAccessPolicyCount"] =
          std::to_string(std::exchange(changed.row_access_policies, {}).size());
    });
    return result;
  }
  const TablePtr before = context.catalog().GetTable(table);
  if (drop.if_exists &&
      std::ranges::count(before->row_access_policies, name, &RowAccessPolicy::name) == 0) {
    return PolicyResult("DROP", "SKIP", table, name);
  }
  DropRowAccessPolicy(context, table, name, /*force=*/false);
  return result;
}

}  // namespace dremlin::warehouse::ddl

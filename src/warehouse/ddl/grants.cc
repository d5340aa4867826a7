#include "warehouse/ddl/grants.h"

#include "warehouse/ddl/principals.h"
#include "warehouse/ddl/statements.h"

namespace dremlin::warehouse::ddl {
namespace {

using Spellings = std::pair<std::string_view, std::string_view>;

// As IAM spells them, and as a dataset's access entries do.
constexpr Spellings kBasicRoles[] = {{"roles/bigquery.dataViewer", "READER"},
                                     {"roles/bigquery.dataEditor", "WRITER"},
                                     {"roles/bigquery.dataOwner", "OWNER"}};
constexpr Spellings kGranteeKinds[] = {
    {"user:", "userByEmail"}, {"serviceAccount:", "userByEmail"}, {"group:", "groupByEmail"},
    {"domain:", "domain"},    {"specialGroup:", "specialGroup"},  {"", "iamMember"}};

Json KeptField(const Metadata& metadata, const std::string& name) {
  const auto found = metadata.kept_fields.find(name);
  return found == metadata.kept_fields.end() ? Json() : Json::parse(found->second);
}

Json AccessEntry(const Privilege& privilege) {
  Json entry = {{"role", privilege.role}};
  for (const auto& [role, basic] : kBasicRoles) {
    if (privilege.role == role) entry["role"] = basic;
  }
  for (const auto& [prefix, member] : kGranteeKinds) {
    if (!privilege.grantee.starts_with(prefix)) continue;
    entry[member] = privilege.grantee.substr(prefix.size());
    break;
  }
  return entry;
}

// Absent for an entry that authorizes a view, a routine or a dataset.
std::optional<Privilege> PrivilegeOf(const Json& json) {
  if (!json.is_object()) return std::nullopt;
  const JsonFields entry(json);
  Privilege privilege{entry.String("role").value_or("")};
  for (const auto& [role, basic] : kBasicRoles) {
    if (privilege.role == basic) privilege.role = role;
  }
  for (const auto& [prefix, member] : kGranteeKinds) {
    const std::optional<std::string> name = entry.String(member);
    if (!name || (prefix == "user:" && name->ends_with(".gserviceaccount.com"))) continue;
    privilege.grantee = std::string(prefix) + *name;
    return privilege;
  }
  return std::nullopt;
}

void Change(Dataset& dataset, const std::vector<Privilege>& privileges, bool revokes) {
  Json::array_t entries;
  for (const Json& entry : KeptField(dataset.metadata, "access")) entries.push_back(entry);
  for (const Privilege& privilege : privileges) {
    const Json changed = AccessEntry(privilege);
    std::erase_if(entries,
                  [&](const Json& entry) { return PrivilegeOf(entry) == PrivilegeOf(changed); });
    if (!revokes) entries.push_back(changed);
  }
  dataset.metadata.kept_fields["access"] = Json(std::move(entries)).dump();
}

void Change(Table& table, const std::vector<Privilege>& privileges, bool revokes) {
  std::map<std::string, std::set<std::string>> members;
  for (const auto& [role, grantee] : PrivilegesOf(table)) members[role].insert(grantee);
  for (const auto& [role, grantee] : privileges) {
    members[role].erase(grantee);
    if (!revokes) members[role].insert(grantee);
  }
  Json bindings = Json::array();
  for (const auto& [role, grantees] : members) {
    if (!grantees.empty()) bindings.push_back({{"role", role}, {"members", grantees}});
  }
  table.metadata.kept_fields["iamPolicy"] = Json{{"bindings", std::move(bindings)}}.dump();
}

std::vector<Privilege> PrivilegesOf(const Context& context, const ast::Grant& grant) {
  const std::vector<std::string> grantees = PrincipalsOf(context, grant.grantees);
  std::vector<Privilege> privileges;
  for (const ast::Identifier& role : grant.roles) {
    if (role.name.find("roles/") == std::string::npos) {
      throw error::At(role.position,
                      "Role {} is not valid: write one like `roles/bigquery.dataViewer`",
                      role.name);
    }
    for (const std::string& grantee : grantees) privileges.push_back({role.name, grantee});
  }
  return privileges;
}

}  // namespace

std::vector<Privilege> PrivilegesOf(const Dataset& dataset) {
  std::vector<Privilege> privileges;
  for (const Json& entry : KeptField(dataset.metadata, "access")) {
    if (const auto privilege = PrivilegeOf(entry)) privileges.push_back(*privilege);
  }
  return privileges;
}

std::vector<Privilege> PrivilegesOf(const Table& table) {
  std::vector<Privilege> privileges;
  const Json policy = KeptField(table.metadata, "iamPolicy");
  if (!policy.is_object()) return privileges;
  for (const JsonFields& binding : JsonFields(policy).Objects("bindings")) {
    for (const std::string& member : binding.Strings("members")) {
      privileges.push_back({binding.RequiredString("role"), member});
    }
  }
  return privileges;
}

StatementResult GrantOrRevoke(const Context& context, const ast::Grant& grant) {
  const std::vector<Privilege> privileges = PrivilegesOf(context, grant);
  const std::vector<std::string> path = grant.name.ResourceParts();
  StatementResult result{grant.revokes ? "REVOKE" : "GRANT"};
  if (grant.kind == ast::ObjectKind::kSchema) {
    const DatasetName name = context.ResolveDatasetName(path);
    UpdateDataset(context, name,
                  [&](Dataset& dataset) { Change(dataset, privileges, grant.revokes); });
    result.statistics["dclTargetDataset"] = ReferenceJson(name);
    return result;
  }
  const TablePtr target = UpdateTable(context, context.ResolveTableName(path), [&](Table& table) {
    // TABLE may stand for any kind.
    if (grant.kind != ast::ObjectKind::kTable) CheckKind(table, grant.kind);
    Change(table, privileges, grant.revokes);
  });
  result.statistics[target->is_view() ? "dclTargetView" : "dclTargetTable"] =
      ReferenceJson(target->name);
  return result;
}

}  // namespace dremlin::warehouse::ddl

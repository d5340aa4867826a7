#include "warehouse/access/rights.h"

#include "base/ascii.h"
#include "warehouse/access/access_list.h"
#include "warehouse/ddl/principals.h"
#include "warehouse/jobs/job_history.h"

namespace dremlin::warehouse::access {
namespace {

// Any other role gives nothing.
constexpr std::pair<std::string_view, Level> kLevels[] = {
    {"roles/bigquery.metadataViewer", Level::kSee},
    {"roles/bigquery.dataViewer", Level::kRead},
    {"roles/bigquery.dataEditor", Level::kWrite},
    {"roles/bigquery.dataOwner", Level::kOwn},
    {"roles/bigquery.admin", Level::kOwn}};

bool IsGrantee(const Principal& caller, std::string_view grantee) {
  if (grantee == "specialGroup:projectReaders") return caller.role == Role::kViewer;
  if (grantee == "specialGroup:projectWriters") return caller.role == Role::kEditor;
  return ddl::Includes(grantee, caller);
}

Level HighestLevel(const Principal& caller, const std::vector<Privilege>& privileges) {
  Level highest = Level::kNone;
  for (const Privilege& privilege : privileges) {
    for (const auto& [role, level] : kLevels) {
      if (privilege.role == role && IsGrantee(caller, privilege.grantee)) {
        highest = std::max(highest, level);
      }
    }
  }
  return highest;
}

// Whether the second is a later state of the first, and not something new of its name.
bool Continues(const auto& seen, const auto& latest) {
  return seen && latest && seen->metadata.creation_micros == latest->metadata.creation_micros;
}

}  // namespace

Rights::Rights(const Context& context, const Catalog& catalog)
    : caller_(context.principal),
      server_owner_(context.warehouse->owner()),
      within_(context.within),
      seen_(catalog.GuardedBy(nullptr)),
      latest_(context.warehouse->catalog()) {}

const Catalog& Rights::CatalogOfGrants(const DatasetName& name) const {
  return Continues(seen_.FindDataset(name), latest_.FindDataset(name)) ? latest_ : seen_;
}

// An authorized view may also read through the dataset's own views and routines. It may not read
// through others, since whoever can change those would borrow its authority.
bool Rights::ReadsThroughDefinition(const Dataset& dataset, const Json& entries) const {
  for (const Definition& definition : std::views::reverse(within_)) {
    if (Authorizes(entries, definition)) return true;
    if (definition.dataset != dataset.name) break;
  }
  return false;
}

Level Rights::LevelOn(const DatasetName& name) const {
  if (caller_->is_admin()) return Level::kOwn;
  if (IsReserved(name)) {
    return name == AnonymousDataset(name.project, *caller_) ? Level::kWrite : Level::kNone;
  }
  const DatasetPtr dataset = CatalogOfGrants(name).FindDataset(name);
  if (!dataset) return Level::kNone;
  const Json entries = EntriesOf(*dataset, *server_owner_);
  const Level granted = HighestLevel(*caller_, PrivilegesOf(entries));
  return granted < Level::kRead && ReadsThroughDefinition(*dataset, entries) ? Level::kRead
                                                                             : granted;
}

Level Rights::LevelOn(const TableName& name) const {
  const Level inherited = LevelOn(name.parent());
  const TablePtr latest = latest_.FindTable(name);
  // A table that has lost its name may have lost its grants since.
  if (!Continues(seen_.FindTable(name), latest)) return inherited;
  return std::max(inherited, HighestLevel(*caller_, PrivilegesOf(*latest)));
}

bool Rights::AreBorrowed() const {
  if (within_.empty()) return false;
  return std::ranges::any_of(seen_.Datasets(), [&](const DatasetPtr& seen) {
    const DatasetPtr dataset = CatalogOfGrants(seen->name).GetDataset(seen->name);
    if (!MayAuthorize(*dataset)) return false;
    const Json entries = EntriesOf(*dataset, *server_owner_);
    return Authorizes(entries, within_.back()) &&
           HighestLevel(*caller_, PrivilegesOf(entries)) < Level::kRead;
  });
}

void Rights::Require(Level level, const DatasetName& name) const {
  if (LevelOn(name) >= level) return;
  if (!IsReserved(name)) seen_.GetDataset(name);
  throw Denied(level, "Dataset", name.ToString());
}

void Rights::Require(Level level, const TableName& name) const {
  if (LevelOn(name) >= level) return;
  if (!IsReserved(name.parent())) seen_.GetDataset(name.parent());
  throw Denied(level, "Table", name.ToString());
}

Error Rights::Denied(Level level, std::string_view kind, const std::string& name) const {
  constexpr std::array<std::string_view, 5> kVerbs = {"", "see", "read", "change", "administer"};
  return error::Of(
      Reason::kAccessDenied,
      "Access Denied: {} {}: User {} does not have permission to {} it, or perhaps it does not "
      "exist.",
      kind, name, caller_->email, kVerbs[static_cast<size_t>(level)]);
}

Catalog Guarded(const Context& context, Catalog catalog) {
  if (context.caller().is_admin()) return catalog;
  return catalog.GuardedBy(std::make_shared<Rights>(context, catalog));
}

// In any case, since a dataset may answer to its name in any case.
bool IsReserved(const DatasetName& name) {
  if (!name.is_hidden()) return false;
  const std::string lower = ToLower(name.dataset);
  return lower == kStreamsDataset || IsAnonymousDataset({name.project, lower});
}

}  // namespace dremlin::warehouse::access

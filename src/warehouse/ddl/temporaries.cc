#include "warehouse/ddl/temporaries.h"

#include "base/ascii.h"
#include "base/error.h"

namespace dremlin::warehouse::ddl {

TableName Temporaries::NameNewTable(const Context& context, const std::vector<std::string>& path,
                                    bool is_temporary) {
  const bool in_session = path.size() == 2 && EqualsIgnoreCase(path[0], "_SESSION");
  if (!is_temporary && !in_session) {
    Context permanent = context;
    permanent.script = nullptr;
    return permanent.ResolveTableName(path);
  }
  if (path.size() > 1 && !in_session) {
    throw error::InvalidQuery("Temporary tables may not be qualified: {}", fmt::join(path, "."));
  }
  const DatasetName& dataset = EnsureDataset(context);
  return {dataset.project, dataset.dataset, path.back()};
}

const DatasetName& Temporaries::EnsureDataset(const Context& context) {
  if (!dataset_) dataset_ = std::make_shared<TemporaryDataset>(context);
  return dataset_->name();
}

std::optional<DatasetName> Temporaries::dataset() const {
  return dataset_ ? std::optional(dataset_->name()) : std::nullopt;
}

DdlOperation Temporaries::CreateFunction(Routine function, IfExists if_exists) {
  RoutinePtr& entry = functions_[ToLower(function.name.routine)];
  const bool exists = entry != nullptr;
  if (exists && if_exists == IfExists::kSkip) return DdlOperation::kSkip;
  if (exists && if_exists == IfExists::kFail) {
    throw error::InvalidQuery("Duplicate definition of temporary function {}",
                              function.name.routine);
  }
  entry = std::make_shared<const Routine>(std::move(function));
  return exists ? DdlOperation::kReplace : DdlOperation::kCreate;
}

RoutinePtr Temporaries::FindFunction(std::string_view name) const {
  const auto found = functions_.find(ToLower(name));
  return found == functions_.end() ? nullptr : found->second;
}

bool Temporaries::DropFunction(std::string_view name) {
  return functions_.erase(ToLower(name)) > 0;
}

}  // namespace dremlin::warehouse::ddl

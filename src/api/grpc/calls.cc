#include "api/grpc/calls.h"

#include <future>

#include "base/error.h"
#include "base/thread.h"

namespace dremlin::bigquery_storage {

std::optional<std::vector<std::string>> IdsOf(std::string_view name,
                                              std::initializer_list<std::string_view> collections) {
  std::vector<std::string> ids;
  const auto* collection = collections.begin();
  bool is_id = false;
  for (const auto characters : std::views::split(name, '/')) {
    const std::string_view part(characters.begin(), characters.end());
    if (is_id) {
      if (part.empty()) return std::nullopt;
      ids.emplace_back(part);
    } else if (collection == collections.end() || part != *collection++) {
      return std::nullopt;
    }
    is_id = !is_id;
  }
  return ids.size() == collections.size() ? std::optional(ids) : std::nullopt;
}

TableName ParseTablePath(std::string_view path) {
  const auto ids = IdsOf(path, {"projects", "datasets", "tables"});
  if (!ids) {
    throw error::Invalid("'{}' is not of the form projects/PROJECT/datasets/DATASET/tables/TABLE",
                         path);
  }
  return {(*ids)[0], (*ids)[1], (*ids)[2]};
}

void RunOnLargeStack(const std::function<void()>& work) {
  std::packaged_task<void()> task(work);
  std::future<void> done = task.get_future();
  const Thread thread(std::ref(task));
  done.get();
}

}  // namespace dremlin::bigquery_storage

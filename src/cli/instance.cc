#include "cli/instance.h"

#include "api/bigquery/routes.h"
#include "api/console/routes.h"
#include "api/discovery/routes.h"
#include "api/http/batch.h"
#include "api/pipelines/routes.h"
#include "api/storage/routes.h"
#include "pipeline/pipelines.h"
#include "warehouse/script/init.h"
#include "warehouse/warehouse.h"

namespace dremlin::cli {
namespace {

void Mount(objects::Store& store, const std::string& name_and_folder) {
  const size_t equals = name_and_folder.find('=');
  if (equals == std::string::npos) {
    throw error::Invalid("--bucket takes NAME=DIR, not '{}'", name_and_folder);
  }
  store.Mount(name_and_folder.substr(0, equals), name_and_folder.substr(equals + 1));
}

warehouse::Options WarehouseOptions(const DataFolder& folder, const DataOptions& data) {
  warehouse::Options options;
  (data.in_memory ? options.spill_folder : options.data_folder) = folder.path();
  if (!data.drive.empty()) {
    if (!std::filesystem::is_directory(data.drive))
      throw error::Invalid("--drive takes a folder, not '{}'", data.drive);
    options.drive_folder = std::filesystem::canonical(data.drive);
  }
  if (!data.user.empty()) options.caller.email = data.user;
  options.caller.groups = data.groups;
  options.defaults_to_legacy_sql = data.default_dialect == Dialect::kLegacy;
  return options;
}

}  // namespace

Instance::Instance(const DataFolder& folder, const DataOptions& options)
    : folder_(folder), store_(folder.path()) {
  for (const std::string& bucket : options.buckets) Mount(store_, bucket);
  warehouse_ = std::make_unique<warehouse::Warehouse>(WarehouseOptions(folder, options), store_);
  pipelines_ = std::make_unique<pipeline::Pipelines>(*warehouse_, folder.path());
  bigquery::AddRoutes(router_, *warehouse_);
  pipelines_api::AddRoutes(router_, *pipelines_);
  console::AddRoutes(router_, store_, folder.path());
  discovery::AddRoutes(router_);
  http::AddBatchRoutes(router_);
  cloud_storage::AddRoutes(router_, store_);
  // Node's clients take their emulator variable for the whole base URL.
  router_.AddAlias("/projects", "/bigquery/v2/projects");
  router_.AddAlias("/b", "/storage/v1/b");
}

Instance::~Instance() { StopJobs(); }

void Instance::StartSchedules() { pipelines_->schedules.StartClock(); }

void Instance::StopJobs() {
  folder_.Withdraw();
  pipelines_->Stop();
  warehouse_->Stop();
}

void Instance::Initialize(const std::string& project, const std::vector<std::string>& paths) {
  if (paths.empty() || warehouse::RunInit(*warehouse_, project, paths)) return;
  fmt::println(stderr, "The warehouse is not new, so --init is skipped.");
}

Endpoint Instance::Listen(const http::ServerOptions& options) {
  grpc_.emplace(*warehouse_, options.token);
  server_.emplace(
      options, [this](http::Request& request) { return Handle(request); },
      [this](const http::Socket& socket, bool has_shown_token) {
        grpc_->Adopt(socket, has_shown_token);
      });
  Endpoint endpoint{server_->Url(), options.token};
  folder_.Announce(endpoint);
  return endpoint;
}

int Instance::ListenForGrpc(const std::string& host, int port) {
  grpc_port_.emplace(http::Socket::Listen(host, port), [this](const http::Socket& socket) {
    grpc_->Adopt(socket, /*has_shown_token=*/false);
  });
  return grpc_port_->port();
}

}  // namespace dremlin::cli

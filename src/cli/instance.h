// A whole Dremlin in this process: buckets, warehouse, their APIs, and a server if asked.
#pragma once

#include <memory>
#include <optional>

#include "api/grpc/server.h"
#include "api/http/server.h"
#include "cli/data_folder.h"
#include "objects/store.h"

namespace dremlin::pipeline {
struct Pipelines;
}

namespace dremlin::warehouse {
class Warehouse;
}

namespace dremlin::cli {

class Instance {
 public:
  // This process must have taken the folder, which must outlive the instance.
  Instance(const DataFolder& folder, const DataOptions& options);
  ~Instance();

  http::Response Handle(http::Request& request) const { return router_.Handle(request); }

  // Fills a new warehouse from the paths of --init.
  void Initialize(const std::string& project, const std::vector<std::string>& paths);

  // Starts to serve, and announces it in the data folder.
  Endpoint Listen(const http::ServerOptions& options);
  // After Listen, serves gRPC on a second port too. Returns that port.
  int ListenForGrpc(const std::string& host, int port);

  // Runs what is scheduled, from now on.
  void StartSchedules();

  // Sends other commands elsewhere, and cancels the jobs.
  void StopJobs();

 private:
  const DataFolder& folder_;
  objects::Store store_;
  std::unique_ptr<warehouse::Warehouse> warehouse_;
  std::unique_ptr<pipeline::Pipelines> pipelines_;
  http::Router router_;
  std::optional<bigquery_storage::Server> grpc_;
  std::optional<http::Acceptor> grpc_port_;
  std::optional<http::Server> server_;
};

}  // namespace dremlin::cli

#include <sys/resource.h>

#include "cli/commands.h"
#include "cli/instance.h"
#include "cli/interrupts.h"

namespace dremlin::cli {
namespace {

constexpr int kDefaultGrpcPort = 9060;

// The usual soft limit of 1,024 is few for a server with a descriptor for each connection.
void AllowManyOpenFiles() {
  rlimit limit{};
  getrlimit(RLIMIT_NOFILE, &limit);
  limit.rlim_cur = limit.rlim_max;
  setrlimit(RLIMIT_NOFILE, &limit);
}

}  // namespace

int Serve(const ServeOptions& options) {
  CatchInterrupts();
  AllowManyOpenFiles();
  DataFolder folder(options.data);
  if (const std::optional<Endpoint> holder = folder.TakeOrFindServer()) {
    throw error::Invalid("The data folder {} is in use by the server at {}", folder.path().string(),
                         holder->url);
  }
  Instance instance(folder, options.data);
  instance.Initialize(options.project, options.init_paths);
  const Endpoint endpoint = instance.Listen({options.host, options.port, options.token});
  std::string grpc_note;
  if (options.grpc_port || options.port == kDefaultPort) {
    grpc_note = fmt::format(
        " (gRPC also on port {})",
        instance.ListenForGrpc(options.host, options.grpc_port.value_or(kDefaultGrpcPort)));
  }
  instance.StartSchedules();
  fmt::println("Dremlin is serving BigQuery and Cloud Storage at {}{}", endpoint.url, grpc_note);
  std::fflush(stdout);
  WaitForInterrupt();
  return 0;
}

}  // namespace dremlin::cli

#include "cli/commands.h"
#include "cli/exec/child.h"
#include "cli/exec/client_settings.h"
#include "cli/exec/proxy.h"
#include "cli/interrupts.h"

namespace dremlin::cli {

int Exec(const ClientOptions& client, const std::vector<std::string>& command) {
  CatchInterrupts();
  Target target(client, Target::Stay::kLong);
  // A server that is down should fail here, not as a client's retries.
  http::Request probe("GET", "/healthz");
  target.Connect()(probe);

  Proxy proxy(target, EarlierProxy());
  const ClientSettings settings(client, target.endpoint(), proxy);
  const int status = RunChild(command, settings.environment());
  EndOrphans();
  // The proxy's threads end only when no request is waiting for a job.
  target.StopJobs();
  return status;
}

}  // namespace dremlin::cli

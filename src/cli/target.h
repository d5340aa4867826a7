// Finds the Dremlin that a command talks to: an endpoint, the server that holds the data folder,
// or else the folder itself, opened in this process.
#pragma once

#include <memory>
#include <mutex>
#include <optional>

#include "api/http/router.h"
#include "cli/instance.h"
#include "cli/options.h"

namespace dremlin::cli {

class Target {
 public:
  // While a short command holds the folder, others wait. A long one serves them on a free port.
  enum class Stay { kShort, kLong };

  Target(ClientOptions options, Stay stay);

  // A way to send requests, for one thread at a time. If the server that held the folder has
  // stopped, the next request opens the folder here.
  http::Handler Connect();

  // Where other processes reach it. Only for a long stay.
  Endpoint endpoint();

  // Cancels the jobs that run in this process.
  void StopJobs();

 private:
  // Null when another process is the one to ask.
  Instance* Resolve(Endpoint& endpoint);

  ClientOptions options_;
  Stay stay_;
  std::mutex mutex_;
  std::optional<DataFolder> folder_;
  std::optional<Instance> instance_;
  Endpoint endpoint_;
};

}  // namespace dremlin::cli

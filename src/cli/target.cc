#include "cli/target.h"

#include "api/http/client.h"

namespace dremlin::cli {

Target::Target(ClientOptions options, Stay stay)
    : options_(std::move(options)), stay_(stay), endpoint_{options_.endpoint, options_.token} {
  if (options_.endpoint.empty()) {
    folder_.emplace(options_.data);
  } else {
    endpoint_.url = "http://" + http::Address::Parse(options_.endpoint).authority;
  }
  const Endpoint found = endpoint();
  const DataOptions& data = options_.data;
  if (!instance_ && (!data.buckets.empty() || !data.drive.empty() || !data.user.empty() ||
                     !data.groups.empty() || data.default_dialect != Dialect::kLegacy)) {
    throw error::Invalid(
        "--bucket, --drive, --user, --group and --default-dialect cannot change the running "
        "server at {}; give them to it",
        found.url);
  }
}

http::Handler Target::Connect() {
  return [this, url = std::string(),
          client = std::shared_ptr<http::Client>()](http::Request& request) mutable {
    Endpoint endpoint;
    if (const Instance* instance = Resolve(endpoint)) return instance->Handle(request);
    if (std::exchange(url, endpoint.url) != endpoint.url) {
      client = std::make_shared<http::Client>(endpoint.url, endpoint.token);
    }
    return client->Send(request);
  };
}

Endpoint Target::endpoint() {
  Endpoint endpoint;
  Resolve(endpoint);
  return endpoint;
}

void Target::StopJobs() {
  const std::scoped_lock lock(mutex_);
  if (instance_) instance_->StopJobs();
}

Instance* Target::Resolve(Endpoint& endpoint) {
  const std::scoped_lock lock(mutex_);
  if (folder_ && !instance_) {
    if (std::optional<Endpoint> holder = folder_->TakeOrFindServer()) {
      endpoint_ = *std::move(holder);
    } else {
      instance_.emplace(*folder_, options_.data);
      if (stay_ == Stay::kLong) endpoint_ = instance_->Listen({});
    }
  }
  endpoint = endpoint_;
  return instance_ ? &*instance_ : nullptr;
}

}  // namespace dremlin::cli

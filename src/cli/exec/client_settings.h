// The variables and files that lead Google's clients to the proxy, and keep them away from the
// user's own Google configuration.
#pragma once

#include <filesystem>
#include <optional>

#include "cli/environment.h"
#include "cli/exec/child.h"
#include "cli/exec/proxy.h"

namespace dremlin::cli {

// The proxy that the user's HTTPS traffic would take without us.
std::optional<http::Address> EarlierProxy();

class ClientSettings {
 public:
  ClientSettings(const ClientOptions& options, const Endpoint& endpoint, const Proxy& proxy);
  ClientSettings(const ClientSettings&) = delete;
  ClientSettings& operator=(const ClientSettings&) = delete;
  ~ClientSettings();

  const Environment& environment() const { return environment_; }

 private:
  void RemoveGoogleSettings();
  void UseProxy(const Proxy& proxy);
  void Trust(const std::string& authority);
  void ConfigureJava(const Proxy& proxy);
  void UseServiceAccount(const std::string& project);
  void ConfigureCloudSdk(const ClientOptions& options);
  void SignInToCloudSdk();

  Environment environment_ = CurrentEnvironment();
  TemporaryFolder run_folder_;
  std::filesystem::path kept_folder_ = StateFolder() / "clients";
  std::filesystem::path sdk_configuration_of_run_;
};

}  // namespace dremlin::cli

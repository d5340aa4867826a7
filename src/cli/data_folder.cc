#include "cli/data_folder.h"

#include <sys/file.h>
#include <unistd.h>

#include "base/json_fields.h"
#include "cli/interrupts.h"

namespace dremlin::cli {
namespace {

namespace fs = std::filesystem;
using namespace std::chrono_literals;

constexpr std::string_view kAnnouncement = "server.json";

std::optional<Endpoint> ReadAnnouncement(const fs::path& path) {
  const Json json = Json::parse(std::ifstream(path), nullptr, false);
  if (!json.is_object()) return std::nullopt;
  return Endpoint{json.value("url", ""), json.value("token", "")};
}

}  // namespace

DataFolder::DataFolder(const DataOptions& options)
    : temporary_(options.in_memory ? std::make_unique<TemporaryFolder>() : nullptr),
      path_(temporary_ ? temporary_->path()
                       : MakePrivateFolder(options.folder.empty() ? DefaultDataFolder()
                                                                  : fs::path(options.folder))),
      lock_(path_ / "lock", O_RDWR | O_CREAT) {}

std::optional<Endpoint> DataFolder::TakeOrFindServer() {
  constexpr int kQuietAttempts = 100;
  for (int attempt = 0; flock(lock_.descriptor(), LOCK_EX | LOCK_NB) != 0; ++attempt) {
    if (errno != EWOULDBLOCK) throw objects::FileError("lock", path_);
    if (auto endpoint = ReadAnnouncement(path_ / kAnnouncement)) return endpoint;
    if (attempt == kQuietAttempts) {
      fmt::println(stderr, "Waiting for another dremlin command to finish with {}", path_.string());
    }
    ThrowIfInterrupted();
    std::this_thread::sleep_for(20ms);
  }
  Withdraw();  // A server that was killed leaves its announcement.
  return std::nullopt;
}

void DataFolder::Announce(const Endpoint& endpoint) const {
  const Json json = {{"url", endpoint.url}, {"token", endpoint.token}, {"pid", getpid()}};
  objects::ReplaceFile(path_ / kAnnouncement, json.dump());
}

void DataFolder::Withdraw() const { unlink((path_ / kAnnouncement).c_str()); }

}  // namespace dremlin::cli

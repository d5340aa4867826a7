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

fs::path MakeTemporaryFolder() {
  std::string path = fs::temp_directory_path() / "dremlin-XXXXXX";
  if (mkdtemp(path.data()) == nullptr) throw objects::FileError("create", path);
  return path;
}

fs::path MakePrivateFolder(const fs::path& path) {
  std::error_code failure;
  fs::create_directories(path, failure);
  // A folder that everyone shares, such as /tmp, is not ours to close.
  if (!failure && (fs::status(path).permissions() & fs::perms::sticky_bit) == fs::perms::none) {
    fs::permissions(path, fs::perms::owner_all, failure);
  }
  if (failure) {
    throw error::Invalid("Cannot use {} as the data folder: {}", path.string(), failure.message());
  }
  return fs::canonical(path);
}

fs::path MakeFolder(const DataOptions& options) {
  if (options.in_memory) return MakeTemporaryFolder();
  return MakePrivateFolder(options.folder.empty() ? DefaultDataFolder() : fs::path(options.folder));
}

std::optional<Endpoint> ReadAnnouncement(const fs::path& path) {
  const Json json = Json::parse(std::ifstream(path), nullptr, false);
  if (!json.is_object()) return std::nullopt;
  return Endpoint{json.value("url", ""), json.value("token", "")};
}

}  // namespace

DataFolder::DataFolder(const DataOptions& options)
    : path_(MakeFolder(options)),
      is_temporary_(options.in_memory),
      lock_(path_ / "lock", O_RDWR | O_CREAT) {}

DataFolder::~DataFolder() {
  std::error_code ignored;
  if (is_temporary_) fs::remove_all(path_, ignored);
}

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

fs::path DefaultDataFolder() {
  if (const fs::path base = EnvironmentVariable("XDG_DATA_HOME"); base.is_absolute()) {
    return base / "dremlin";
  }
  const fs::path home = EnvironmentVariable("HOME");
  if (home.empty()) throw error::Invalid("HOME is not set, so give --data DIR or --in-memory");
  return home / ".local/share/dremlin";
}

std::string EnvironmentVariable(const char* name) {
  const char* value = std::getenv(name);
  return value == nullptr ? "" : value;
}

}  // namespace dremlin::cli

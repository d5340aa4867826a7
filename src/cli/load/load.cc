#include <unistd.h>

#include "base/ids.h"
#include "cli/bigquery_client.h"
#include "cli/commands.h"
#include "cli/interrupts.h"
#include "cli/load/configuration.h"
#include "cli/target.h"
#include "cli/terminal.h"

namespace dremlin::cli {
namespace {

namespace fs = std::filesystem;

bool IsUri(std::string_view file) { return file.starts_with("gs://"); }
fs::path PathOf(const std::string& file) { return file == "-" ? "/dev/stdin" : file; }

// The size of the local files, or 0 if one is a pipe. Refuses a missing file before any work.
int64_t CheckFiles(const std::vector<std::string>& files) {
  int64_t total = 0;
  bool is_known = true;
  for (const std::string& file : files) {
    if (IsUri(file)) continue;
    const fs::path path = PathOf(file);
    if (file != "-" && access(path.c_str(), R_OK) != 0) throw objects::FileError("read", path);
    if (fs::is_directory(path)) throw error::Invalid("{} is a folder; name the files in it", file);
    is_known = is_known && fs::is_regular_file(path);
    if (is_known) total += static_cast<int64_t>(fs::file_size(path));
  }
  return is_known ? total : 0;
}

std::string Replaced(std::string text, std::string_view from, std::string_view to) {
  for (size_t at = text.find(from); at != std::string::npos; at = text.find(from, at + to.size())) {
    text.replace(at, from.size(), to);
  }
  return text;
}

// One file goes with the job. Several go to a bucket first, so that they load all or not at all.
class Loader {
 public:
  Loader(BigQueryClient& client, const LoadOptions& options)
      : client_(client),
        options_(options),
        total_bytes_(CheckFiles(options.files)),
        load_(LoadConfiguration(options, client.project())) {}

  void Run() {
    const bool dataset_is_new = CreateDataset();
    try {
      Report(client_.Await(StartJob(), [this](const Json& job) {
        progress_.Show("Loading " + options_.table,
                       CountAt(job, "/statistics/load/dremlinBytesRead"),
                       CountAt(job, "/statistics/load/inputFileBytes"));
      }));
    } catch (const ApiError& failure) {
      CleanUp(dataset_is_new);
      throw ApiError(failure.reason(), InUsersTerms(failure.what()));
    } catch (const std::exception&) {
      CleanUp(dataset_is_new);
      throw;
    }
    CleanUp(false);
  }

 private:
  std::string Destination(const char* part) const { return load_["destinationTable"][part]; }

  bool CreateDataset() {
    const Json reference = {{"projectId", Destination("projectId")},
                            {"datasetId", Destination("datasetId")}};
    try {
      client_.Call("POST", "/datasets", {{"datasetReference", reference}},
                   Destination("projectId"));
      return true;
    } catch (const ApiError& failure) {
      if (failure.reason() != "duplicate") throw;
      return false;
    }
  }

  Json StartJob() {
    const std::vector<std::string>& files = options_.files;
    if (files.size() == 1 && !IsUri(files[0])) {
      return client_.InsertJobWithFile({{"load", load_}}, Open(files[0]));
    }
    for (const std::string& file : files)
      load_["sourceUris"].push_back(IsUri(file) ? file : Upload(file));
    return client_.InsertJob({{"load", load_}});
  }

  http::Body Open(const std::string& name) {
    const auto file = name == "-" ? nullptr : std::make_shared<objects::File>(name);
    return http::Body([this, name, file](std::span<char> buffer) {
      if (PendingInterrupt() != 0) throw Interrupted(PendingInterrupt());
      const ssize_t count =
          read(file ? file->descriptor() : STDIN_FILENO, buffer.data(), buffer.size());
      if (count < 0) throw objects::FileError("read", name);
      // Ctrl-C also ends the program that feeds a pipe, and what came so far is not the file.
      if (PendingInterrupt() != 0) throw Interrupted(PendingInterrupt());
      sent_bytes_ += count;
      progress_.Show(fmt::format("Reading {}  {}", name, ByteSize(sent_bytes_)), sent_bytes_,
                     total_bytes_);
      return static_cast<size_t>(count);
    });
  }

  std::string Upload(const std::string& file) {
    if (bucket_.empty()) {
      bucket_ = "dremlin-load-" + RandomId();
      client_.Send({"POST", "/storage/v1/b?project=" + http::UrlEncode(client_.project()),
                    Json{{"name", bucket_}}.dump()});
    }
    // Equal lengths keep the files in order, and keep one name from beginning another.
    const std::string object = fmt::format("{:06}", uploaded_.size());
    client_.Send(
        {"POST", fmt::format("/upload/storage/v1/b/{}/o?uploadType=media&name={}", bucket_, object),
         Open(file)});
    uploaded_.emplace_back(object, file);
    return fmt::format("gs://{}/{}", bucket_, object);
  }

  // What cannot be cleaned up must not hide how the load itself went.
  void CleanUp(bool remove_dataset) {
    progress_.Erase();
    try {
      for (const auto& [object, file] : uploaded_) {
        client_.Send({"DELETE", fmt::format("/storage/v1/b/{}/o/{}", bucket_, object)});
      }
      if (!bucket_.empty()) client_.Send({"DELETE", "/storage/v1/b/" + bucket_});
      if (remove_dataset) {
        client_.Call("DELETE", "/datasets/" + Destination("datasetId"), nullptr,
                     Destination("projectId"));
      }
    } catch (const std::exception& failure) {
      fmt::println(stderr, "Could not clean up: {}", failure.what());
    }
  }

  // Names the user's files instead of their copies, and flags instead of the job's options.
  std::string InUsersTerms(std::string message) const {
    const std::string& first = options_.files[0];
    message = Replaced(message, "(uploaded file)", first == "-" ? "standard input" : first);
    for (const auto& [object, file] : uploaded_) {
      message = Replaced(message, fmt::format("gs://{}/{}", bucket_, object), file);
    }
    for (const auto& [option, flag] : OptionFlags()) message = Replaced(message, option, flag);
    return message;
  }

  void Report(const Json& job) {
    progress_.Erase();
    for (const Json& note : At(job, "/statistics/load/dremlinNotes")) {
      fmt::println(stderr, "Note: {}", Printable(InUsersTerms(note)));
    }
    if (const int64_t skipped = CountAt(job, "/statistics/load/badRecords")) {
      fmt::println(stderr, "Skipped {}:", Counted(skipped, "bad record"));
      for (const Json& error : At(job, "/status/errors")) {
        fmt::println(stderr, "  {}", Printable(InUsersTerms(TextAt(error, "/message"))));
      }
    }
    fmt::println(stderr, "Loaded {} into {} in {}",
                 Counted(CountAt(job, "/statistics/load/outputRows"), "row"), options_.table,
                 progress_.Elapsed());
  }

  BigQueryClient& client_;
  const LoadOptions& options_;
  int64_t total_bytes_;
  int64_t sent_bytes_ = 0;
  Json load_;
  ProgressLine progress_;
  std::string bucket_;
  http::NamedValues uploaded_;  // Objects of the bucket, and the files that they copy.
};

}  // namespace

int Load(const ClientOptions& client_options, const LoadOptions& options) {
  CatchInterrupts();
  Target target(client_options, Target::Stay::kShort);
  BigQueryClient client(target.Connect(), client_options.project);
  Loader(client, options).Run();
  return 0;
}

}  // namespace dremlin::cli

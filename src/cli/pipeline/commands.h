// The commands under `dremlin pipeline`. Each returns its exit status, or throws what went wrong.
#pragma once

#include <string>
#include <vector>

#include "base/json_fields.h"
#include "cli/options.h"

namespace dremlin::cli {

struct PipelineOptions {
  std::string source;         // A folder, and for some commands a name or a Git URL. Empty for ".".
  Json run = Json::object();  // REST's Options.
  bool json = false;
  std::string output = "pipeline.html";
  std::string name;
  bool replace = false;

  std::string cron;
  std::string time_zone;
  std::string query;
  bool paused = false;
  bool remove = false;

  std::string folder() const { return source.empty() ? "." : source; }
};

int InitPipeline(const ClientOptions& client, const PipelineOptions& options);
int CompilePipeline(const ClientOptions& client, const PipelineOptions& options);
int RunPipeline(const ClientOptions& client, const PipelineOptions& options);
int TestPipeline(const ClientOptions& client, const PipelineOptions& options);
int DocumentPipeline(const ClientOptions& client, const PipelineOptions& options);

int RegisterPipeline(const ClientOptions& client, const PipelineOptions& options);
int RemovePipeline(const ClientOptions& client, const PipelineOptions& options);
int SchedulePipeline(const ClientOptions& client, const PipelineOptions& options);

}  // namespace dremlin::cli

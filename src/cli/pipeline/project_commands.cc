// The commands that work on a project's folder. They compile it here, and send only its graph.
#include "cli/interrupts.h"
#include "cli/pipeline/client.h"
#include "cli/pipeline/commands.h"
#include "cli/pipeline/run_report.h"
#include "pipeline/project/compiler.h"
#include "pipeline/project/graph.h"

namespace dremlin::cli {
namespace {

namespace fs = std::filesystem;
using pipeline::ProjectFolder;

pipeline::Compilation CompileFolder(const PipelineOptions& options) {
  return pipeline::Compile(ProjectFolder(options.folder()), JsonFields(options.run));
}

Json GraphRequest(const ClientOptions& client, const PipelineOptions& options) {
  return {{"graph", CompileFolder(options).CheckedGraph()}, {"project", GivenProject(client)}};
}

}  // namespace

int InitPipeline(const ClientOptions& client, const PipelineOptions& options) {
  fs::create_directories(options.folder());
  const ProjectFolder folder(options.folder());
  const pipeline::FileTexts files = pipeline::StarterProject(client.project);
  for (const auto& [path, size] : folder.Files()) {
    if (!files.contains(path) && path != "dataform.json") continue;
    throw error::Invalid("{} already has {}", options.folder(), path);
  }
  for (const auto& [path, text] : files) {
    folder.Write(path, text);
    WriteOutput((fs::path(options.source) / path).string() + '\n');
  }
  fmt::println(stderr, "Build its tables with: dremlin pipeline run {}", options.source);
  return 0;
}

int CompilePipeline(const ClientOptions& client, const PipelineOptions& options) {
  const pipeline::Compilation compiled = CompileFolder(options);
  if (options.json) WriteOutput(compiled.graph_text + '\n');
  const pipeline::Graph graph =
      pipeline::Graph::Read(compiled.CheckedGraph(), GivenProject(client));
  if (options.json) return 0;
  for (const pipeline::Action& action : graph.actions) {
    WriteOutput(fmt::format("{:<18}{}{}\n", ActionTypeName(action.type), Printable(action.id),
                            action.disabled ? " (disabled)" : ""));
  }
  fmt::println(stderr, "Compiled {}", Counted(std::ssize(graph.actions), "action"));
  return 0;
}

int RunPipeline(const ClientOptions& client, const PipelineOptions& options) {
  RunReport report;
  Json request = GraphRequest(client, options);
  request["options"] = options.run;
  CatchInterrupts();
  PipelinesClient api(client, Target::Stay::kLong);
  Json run = api.Call("POST", "/runs", request);
  const std::string path = "/runs/" + TextAt(run, "/id");
  while (true) {
    if (!options.json) report.Show(run);
    if (TextAt(run, "/state") != "RUNNING") break;
    if (PendingInterrupt() != 0) api.Call("POST", path + ":cancel");
    run = api.Call("GET", path + "?timeoutMs=200");
  }
  if (options.json) WriteOutput(run.dump(2) + '\n');
  if (TextAt(run, "/state") != "SUCCEEDED") ThrowIfInterrupted();
  report.Finish(run);
  return 0;
}

int TestPipeline(const ClientOptions& client, const PipelineOptions& options) {
  PipelineOptions tests = options;
  tests.run["test"] = true;
  return RunPipeline(client, tests);
}

int DocumentPipeline(const ClientOptions& client, const PipelineOptions& options) {
  Json request = GraphRequest(client, options);
  request["title"] = ProjectFolder(options.folder()).root().filename().string();
  PipelinesClient api(client, Target::Stay::kShort);
  const std::string page = TextAt(api.Call("POST", "/docs", request), "/html");
  if (options.output == "-") {
    WriteOutput(page);
  } else {
    objects::File(options.output, O_WRONLY | O_CREAT | O_TRUNC).Write(page);
    fmt::println(stderr, "Wrote {}", options.output);
  }
  return 0;
}

}  // namespace dremlin::cli

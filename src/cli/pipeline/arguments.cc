#include "cli/pipeline/arguments.h"

#include "base/error.h"
#include "cli/pipeline/commands.h"

namespace dremlin::cli {
namespace {

class PipelineCommands {
 public:
  PipelineCommands(CLI::App& parent, ClientOptions& client, std::function<int()>& run)
      : parent_(parent), client_(client), run_(run) {}

  void AddInit() {
    CLI::App& command = Add("init", "Write a small working project", R"(
  dremlin pipeline init shop)");
    AddFolder(command);
    Finish(command, InitPipeline);
  }

  void AddCompile() {
    CLI::App& command = Add("compile", "Compile a project, and list its actions", R"(
  dremlin pipeline compile shop
  dremlin pipeline compile --json --vars region=eu)");
    AddFolder(command);
    command.add_flag("--json", options_->json, "Print the graph as Dataform does");
    AddOverrides(command);
    Finish(command, CompilePipeline);
  }

  void AddRun() {
    CLI::App& command = Add("run", "Build a project's tables, and check its assertions", R"(
  dremlin pipeline run shop
  dremlin pipeline run --dry-run
  dremlin pipeline run --actions daily_sales --include-dependents --full-refresh)");
    AddFolder(command);
    AddSwitch(command, "--dry-run", "dryRun", "Check every statement, and change nothing");
    command.add_flag("--json", options_->json, "Print the record of the run");
    AddSelection(command);
    AddOverrides(command);
    Finish(command, RunPipeline);
  }

  void AddTest() {
    CLI::App& command = Add("test", "Run a project's unit tests", R"(
  dremlin pipeline test shop --in-memory)");
    AddFolder(command);
    AddList(command, "--actions", "actions", "Only the tests of these names");
    command.add_flag("--json", options_->json, "Print the record of the run");
    AddOverrides(command);
    Finish(command, TestPipeline);
  }

  void AddDocs() {
    CLI::App& command = Add("docs", "Write a page of a project's graph and column lineage", R"(
  dremlin pipeline docs shop --output shop.html)");
    AddFolder(command);
    AddValue(command, "-o,--output", options_->output, "FILE",
             "Where to write (default: pipeline.html; - prints it)");
    AddOverrides(command);
    Finish(command, DocumentPipeline);
  }

  void AddAdd() {
    CLI::App& command = Add("add", "Register a project, for the console and for schedules", R"(
  dremlin pipeline add shop
  dremlin pipeline add https://example.com/team/shop.git --replace)");
    AddValue(command, "SOURCE", options_->source, " ", "A folder (default: this one) or a Git URL");
    AddValue(command, "--name", options_->name, "NAME", "Its name (default: the folder's)");
    command.add_flag("--replace", options_->replace, "Replace the pipeline of that name");
    Finish(command, RegisterPipeline);
  }

  void AddRemove() {
    CLI::App& command = Add("remove", "Forget a registered project and its schedules", R"(
  dremlin pipeline remove shop)");
    AddValue(command, "NAME", options_->source, " ", "The pipeline")->required();
    Finish(command, RemovePipeline);
  }

  void AddSchedule() {
    CLI::App& command = Add("schedule", "Schedule a project or a query, or list the schedules", R"(
  dremlin pipeline schedule
  dremlin pipeline schedule shop --cron '30 6 * * MON-FRI' --time-zone Europe/Oslo --tags daily
  dremlin pipeline schedule --name tidy --cron @daily --query 'DELETE shop.carts WHERE is_stale'
  dremlin pipeline schedule --name tidy --remove)");
    PipelineOptions& options = *options_;
    CLI::Option* source =
        AddValue(command, "PIPELINE", options.source, " ", "A registered name, or a folder");
    CLI::Option* cron =
        AddValue(command, "--cron", options.cron, "CRON", "Minute, hour, day, month and weekday");
    AddValue(command, "--time-zone", options.time_zone, "ZONE", "Of those times (default: UTC)")
        ->needs(cron);
    CLI::Option* name = AddValue(command, "--name", options.name, "NAME",
                                 "The schedule's name (default: the pipeline's)");
    AddValue(command, "--query", options.query, "SQL", "Run this instead of a pipeline")
        ->needs(cron, name)
        ->excludes(source);
    command.add_flag("--paused", options.paused, "Keep it, but do not run it")
        ->needs(cron)
        ->option_text(" ");
    command.add_flag("--remove", options.remove, "Remove the schedule of that name")
        ->needs(name)
        ->excludes(cron)
        ->option_text(" ");
    AddSelection(command);
    AddOverrides(command);
    Finish(command, SchedulePipeline);
  }

 private:
  CLI::App& Add(const char* name, const char* summary, const char* examples) {
    return AddCommand(parent_, name, summary, examples);
  }

  void Finish(CLI::App& command, int (*work)(const ClientOptions&, const PipelineOptions&)) {
    AddClientOptions(command, client_);
    command.callback([&run = run_, &client = client_, options = options_, work] {
      run = [&client, options, work] { return work(client, *options); };
    });
  }

  void AddFolder(CLI::App& command) {
    AddValue(command, "DIR", options_->source, " ", "The project's folder (default: this one)");
  }

  // These three set a member of REST's Options.
  void AddSwitch(CLI::App& command, const char* flag, const char* member, const char* help) {
    command.add_flag_callback(flag, [&run = options_->run, member] { run[member] = true; }, help);
  }

  void AddText(CLI::App& command, const char* flag, const char* member, const char* help) {
    const auto set = [&run = options_->run, member](const std::string& text) {
      run[member] = text;
    };
    command.add_option_function<std::string>(flag, set, help)->option_text("TEXT");
  }

  void AddList(CLI::App& command, const char* flag, const char* member, const char* help) {
    const auto set = [&run = options_->run, member](const std::vector<std::string>& names) {
      run[member] = names;
    };
    AddCommaList(command, flag, set, "NAME,...", help);
  }

  static void AddCommaList(CLI::App& command, const char* flag,
                           const std::function<void(const std::vector<std::string>&)>& set,
                           const char* value_name, const char* help) {
    command.add_option_function<std::vector<std::string>>(flag, set, help)
        ->delimiter(',')
        ->allow_extra_args(false)
        ->option_text(value_name);
  }

  void AddSelection(CLI::App& command) {
    command.option_defaults()->group("What to run");
    AddList(command, "--actions", "actions", "Only these actions");
    AddList(command, "--tags", "tags", "Only the actions with one of these tags");
    AddSwitch(command, "--include-deps", "includeDeps", "Also all that they need");
    AddSwitch(command, "--include-dependents", "includeDependents", "Also all that needs them");
    AddSwitch(command, "--full-refresh", "fullRefresh", "Build incremental tables from the start");
    AddSwitch(command, "--changed", "changed", "Skip tables whose SQL and inputs are as they were");
  }

  void AddOverrides(CLI::App& command) {
    command.option_defaults()->group("Instead of the project's settings");
    const auto set_vars = [&run = options_->run](const std::vector<std::string>& pairs) {
      for (const std::string& pair : pairs) {
        const size_t equals = pair.find('=');
        if (equals == std::string::npos) throw error::Invalid("--vars takes K=V, not '{}'", pair);
        run["vars"][pair.substr(0, equals)] = pair.substr(equals + 1);
      }
    };
    AddCommaList(command, "--vars", set_vars, "K=V,...", "Values for dataform.projectConfig.vars");
    AddText(command, "--schema-suffix", "schemaSuffix", "Ends the name of each dataset");
    AddText(command, "--database-suffix", "databaseSuffix", "Ends the name of each project");
    AddText(command, "--table-prefix", "tablePrefix", "Begins the name of each table");
    AddText(command, "--default-database", "defaultDatabase", "The project of the tables");
    AddText(command, "--default-schema", "defaultSchema", "The dataset of the tables");
    AddText(command, "--assertion-schema", "assertionSchema", "The dataset of the assertions");
    AddText(command, "--default-location", "defaultLocation", "The location of new datasets");
  }

  CLI::App& parent_;
  ClientOptions& client_;
  std::function<int()>& run_;
  // The commands' callbacks keep it.
  std::shared_ptr<PipelineOptions> options_ = std::make_shared<PipelineOptions>();
};

}  // namespace

void AddPipelineCommands(CLI::App& app, ClientOptions& client, std::function<int()>& run) {
  CLI::App& parent = AddCommand(app, "pipeline", "Run, test and schedule Dataform projects", R"(
  dremlin pipeline init shop
  dremlin pipeline run shop)");
  parent.require_subcommand(1);
  PipelineCommands commands(parent, client, run);
  commands.AddInit();
  commands.AddCompile();
  commands.AddRun();
  commands.AddTest();
  commands.AddDocs();
  commands.AddAdd();
  commands.AddRemove();
  commands.AddSchedule();
}

}  // namespace dremlin::cli

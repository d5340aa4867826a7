#include "cli/command_line.h"

#include <CLI/CLI.hpp>

#include "cli/commands.h"

namespace dremlin::cli {

int RunCommandLine(int argc, char** argv) {
  CLI::App app("BigQuery on your own machine.", "dremlin");
  ServeOptions options;
  CLI::App& serve = *app.add_subcommand("serve");
  serve.add_option("--port", options.port);
  serve.add_option("--host", options.host);
  serve.add_option("--token", options.token);
  serve.add_option("--data", options.data.folder);
  serve.add_flag("--in-memory", options.data.in_memory);
  serve.add_option("--bucket", options.data.buckets);
  serve.add_option("--user", options.data.user);
  serve.add_option("--group", options.data.groups);
  app.require_subcommand(1);
  try {
    app.parse(argc, argv);
    return Serve(options);
  } catch (const CLI::ParseError& failure) {
    return app.exit(failure);
  } catch (const std::exception& failure) {
    fmt::println(stderr, "Error: {}", failure.what());
    return 1;
  }
}

}  // namespace dremlin::cli

// Declares commands and their options, all in one style.
#pragma once

#include <fmt/format.h>

#include <CLI/CLI.hpp>

#include "cli/options.h"

namespace dremlin::cli {

inline CLI::App& AddCommand(CLI::App& app, const char* name, const char* summary,
                            const char* examples) {
  return *app.add_subcommand(name, summary)->footer(fmt::format("Examples:{}", examples));
}

// An option that may be repeated takes one value each time, and leaves the rest to the command.
inline CLI::Option* AddRepeated(CLI::App& command, const char* name,
                                std::vector<std::string>& values, const char* value_name,
                                const char* help) {
  return command.add_option(name, values, help)->allow_extra_args(false)->option_text(value_name);
}

template <typename T>
CLI::Option* AddValue(CLI::App& command, const char* name, T& value, const char* value_name,
                      const char* help) {
  return command.add_option(name, value, help)->option_text(value_name);
}

// Here an empty text is a value, as in --quote ''.
inline CLI::Option* AddValue(CLI::App& command, const char* name, std::optional<std::string>& value,
                             const char* value_name, const char* help) {
  const auto set = [&value](const std::string& text) { value = text; };
  return command.add_option_function<std::string>(name, set, help)->option_text(value_name);
}

// What every client command takes.
void AddClientOptions(CLI::App& command, ClientOptions& client);

}  // namespace dremlin::cli

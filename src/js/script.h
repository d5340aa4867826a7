// Runs a whole script in a worker process, where it reaches nothing but the caller's callback.
#pragma once

#include <chrono>
#include <functional>
#include <optional>
#include <stop_token>
#include <string>
#include <string_view>

#include "base/limits.h"
#include "js/code.h"

namespace dremlin::js {

// Besides the language's own globals, the script has two:
//   host(operation, argument)   calls `host` with two strings; gives a string or undefined
//   evaluate(text, name)        runs more code in the same context, under that name in stack
//                               traces, and gives the value of its last expression
struct Script {
  Code code;
  // It runs on the caller's thread. An Error that it throws is thrown in the script.
  std::function<std::optional<std::string>(std::string_view operation, std::string_view argument)>
      host;
  std::chrono::milliseconds time_limit = std::chrono::minutes(1);
  size_t memory_bytes = 1024 * limits::kMebibyte;
  std::stop_token stop;
};

// The script's last expression, as String() writes it; a promise is awaited. Throws invalidQuery
// for an uncaught exception ("TypeError: ... at NAME line 3, columns 5-9"), resourcesExceeded past
// a limit, and error::Cancelled.
std::string Run(const Script& script);

}  // namespace dremlin::js

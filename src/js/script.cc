#include "js/script.h"

#include "base/error.h"
#include "js/description.h"

namespace dremlin::js {
namespace {

Values Answer(const Script& script, const Values& question) {
  ValueReader reader(question);
  const std::string_view operation = reader.TakeString();
  const std::string_view argument = reader.TakeString();
  Values answer;
  try {
    const auto text = script.host ? script.host(operation, argument) : std::nullopt;
    text ? AppendString(answer, *text) : Append(answer, Tag::kNull);
  } catch (const Error& error) {
    AppendString(answer, error.message(), Tag::kMismatch);
  }
  return answer;
}

}  // namespace

std::string Run(const Script& script) {
  const auto deadline = WorkerProcess::Clock::now() + script.time_limit;
  const IsCancelled is_cancelled = [&] { return script.stop.stop_requested(); };
  WorkerProcess worker(script.memory_bytes);
  worker.Define(0, DescribeScript(script.code));
  Values message;
  worker.Send({MessageKind::kCall}, message);
  while (worker.Receive(message, deadline, is_cancelled) == MessageKind::kQuestion) {
    worker.Send({MessageKind::kAnswer}, Answer(script, message));
  }
  return std::move(message.text);
}

}  // namespace dremlin::js

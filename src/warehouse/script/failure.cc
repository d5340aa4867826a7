#include "warehouse/script/failure.h"

namespace dremlin::warehouse::script {
namespace {

// The place just after the text.
Position EndOf(const Frame& frame) {
  Position end = frame.position;
  for (const char c : frame.text) {
    if (c == '\n') {
      end = {end.line + 1, 1};
    } else if ((c & 0xC0) != 0x80) {
      ++end.column;
    }
  }
  return end;
}

// Where " at [line:column]" starts, if the message ends in that.
size_t FindPosition(std::string_view message) {
  const size_t start = message.rfind(" at [");
  const bool ends_in_it = start != std::string_view::npos && message.ends_with(']') &&
                          message.find_first_not_of("0123456789:", start + 5) == message.size() - 1;
  return ends_in_it ? start : std::string_view::npos;
}

std::string Locate(const Error& cause, const Frame& frame) {
  std::string message = cause.reason() == Reason::kInvalidQuery ? "Query error: " : "";
  message += cause.message();
  size_t start = FindPosition(message);
  if (start == std::string::npos) {
    start = message.size();
    message += fmt::format(" at [{}:{}]", frame.position.line, frame.position.column);
  }
  if (!frame.procedure.empty()) message.insert(message.find('[', start) + 1, frame.procedure + ':');
  return message;
}

// As a query words it. A DROP or an ALTER looks for its target only when it runs.
bool IsUnknownName(const Error& cause) {
  return cause.reason() == Reason::kNotFound &&
         cause.message().find(" in location ") != std::string::npos;
}

Type StackTraceType() {
  return Type::ArrayOf(Type::StructOf(
      {{"line", kInt64}, {"column", kInt64}, {"filename", kString}, {"location", kString}}));
}

}  // namespace

Json ScriptStatistics(const Stack& stack, bool is_expression) {
  Json statistics;
  statistics["evaluationKind"] = is_expression ? "EXPRESSION" : "STATEMENT";
  Json& frames = statistics["stackFrames"];
  for (const Frame& frame : std::views::reverse(stack)) {
    const Position end = EndOf(frame);
    Json& json = frames.emplace_back();
    json["startLine"] = frame.position.line;
    json["startColumn"] = frame.position.column;
    json["endLine"] = end.line;
    json["endColumn"] = end.column;
    json["text"] = frame.text;
    if (!frame.procedure.empty()) json["procedureId"] = frame.procedure;
  }
  return statistics;
}

Failure::Failure(Error error, Stack stack)
    : Error(std::move(error)), statement_text_(stack.back().text), stack_(std::move(stack)) {
  std::ranges::reverse(stack_);
  for (Frame& frame : stack_) frame.text = {};
}

Failure Failure::OfStatement(const Error& cause, const Stack& stack) {
  Failure failure(Error(cause.reason(), Locate(cause, stack.back()), cause.location()), stack);
  failure.is_in_text_ =
      IsUnknownName(cause) || FindPosition(cause.message()) != std::string_view::npos;
  return failure;
}

Failure Failure::Raised(std::string message, const Stack& stack) {
  return {Error(Reason::kInvalidQuery, std::move(message)), stack};
}

bool Failure::IsCatchable(const Error& error) {
  return error.reason() != Reason::kStopped && error.reason() != Reason::kTimeout &&
         error.reason() != Reason::kInternalError &&
         error.reason() != Reason::kBytesBilledLimitExceeded;
}

std::optional<Value> Failure::Describe(const Failure* failure, std::string_view name) {
  if (name == "stack_trace") {
    if (!failure) return Value::Null(StackTraceType());
    return Value::Build(StackTraceType(), [&](Output out) { failure->WriteStackTrace(out); });
  }
  if (name != "message" && name != "statement_text" && name != "formatted_stack_trace") {
    return std::nullopt;
  }
  if (!failure) return Value::Null(kString);
  if (name == "message") return Value::String(failure->message());
  return Value::String(name == "statement_text" ? failure->statement_text_
                                                : failure->FormattedStackTrace());
}

void Failure::WriteStackTrace(Output out) const {
  out.BeginArray();
  for (const Frame& frame : stack_) {
    const Output entry = out.AppendElement();
    entry.field(0).Set(int64_t{frame.position.line});
    entry.field(1).Set(int64_t{frame.position.column});
    entry.field(2).SetNull();
    entry.field(3).Set(frame.procedure.empty() ? std::nullopt : std::optional(frame.procedure));
  }
}

std::string Failure::FormattedStackTrace() const {
  std::string text;
  for (const Frame& frame : stack_) {
    text +=
        fmt::format("At {}[{}:{}]\n", frame.procedure, frame.position.line, frame.position.column);
  }
  return text;
}

}  // namespace dremlin::warehouse::script

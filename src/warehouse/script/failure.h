// An error on its way out of a script, with the places that it passed through.
#pragma once

#include <string>
#include <vector>

#include "base/json_fields.h"
#include "types/value.h"

#include "base/error.h"

namespace dremlin::warehouse::script {

// A statement or an expression that is running. The text belongs to the syntax tree.
struct Frame {
  Position position;
  std::string_view text;
  std::string procedure;  // "project.dataset.name", or empty in the script itself.
};

// The innermost frame is last.
using Stack = std::vector<Frame>;

// REST's ScriptStatistics, for the child job of the innermost frame.
Json ScriptStatistics(const Stack& stack, bool is_expression);

class Failure : public Error {
 public:
  // The message says where the statement is, unless RAISE chose it.
  static Failure OfStatement(const Error& cause, const Stack& stack);
  static Failure Raised(std::string message, const Stack& stack);

  // Whether the statement is wrong whatever the values are: a name or a type is at fault.
  bool is_in_text() const { return is_in_text_; }
  // A handler cannot catch the end of its job.
  static bool IsCatchable(const Error& error);
  // The value of @@error.NAME, which is NULL outside a handler; absent if there is no such name.
  static std::optional<Value> Describe(const Failure* failure, std::string_view name);

 private:
  Failure(Error error, Stack stack);
  void WriteStackTrace(Output out) const;
  std::string FormattedStackTrace() const;

  bool is_in_text_ = false;
  std::string statement_text_;
  Stack stack_;  // Without texts, and innermost first.
};

}  // namespace dremlin::warehouse::script

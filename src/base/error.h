// The one way to fail: an error that carries BigQuery's reason and wording.
#pragma once

#include <fmt/format.h>

#include <exception>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <variant>

namespace dremlin {

enum class Reason {
  kAccessDenied,
  kBytesBilledLimitExceeded,
  kConditionNotMet,
  kConflict,  // Cloud Storage's word for a name that is taken or a bucket that is not empty.
  kDuplicate,
  kInternalError,
  kInvalid,
  kInvalidQuery,
  kNotFound,
  kParseError,
  kRequestTooLarge,
  kRequired,
  kResourceInUse,
  kResourcesExceeded,
  kResponseTooLarge,
  kStopped,
  kTimeout,
};

// The spelling in Google's error envelope, such as "invalidQuery".
std::string_view ReasonName(Reason reason);

// A place in SQL text. Both count from 1; columns count characters.
struct Position {
  int line = 1;
  int column = 1;
};

class Error : public std::exception {
 public:
  Error(Reason reason, std::string message, std::string location = {})
      : reason_(reason), message_(std::move(message)), location_(std::move(location)) {}

  Reason reason() const { return reason_; }
  const std::string& message() const { return message_; }
  // What the error is about: a request field, a file or a table. Often empty.
  const std::string& location() const { return location_; }
  const char* what() const noexcept override { return message_.c_str(); }

 private:
  Reason reason_;
  std::string message_;
  std::string location_;
};

// A value or the error that prevented it, for work that fails on ordinary dirty data (a cast, a
// CSV cell), where throwing for each row would dominate.
template <typename T>
class [[nodiscard]] Checked {
 public:
  Checked(T value) : state_(std::in_place_index<0>, std::move(value)) {}
  Checked(Error error) : state_(std::in_place_index<1>, std::move(error)) {}

  explicit operator bool() const { return state_.index() == 0; }
  const T& operator*() const { return *std::get_if<0>(&state_); }
  const T* operator->() const { return std::get_if<0>(&state_); }
  const Error& error() const { return *std::get_if<1>(&state_); }

  T OrThrow() && {
    if (!*this) throw Error(error());
    return std::move(*std::get_if<0>(&state_));
  }

 private:
  std::variant<T, Error> state_;
};

namespace error {

template <typename... Args>
Error Of(Reason reason, fmt::format_string<Args...> format, Args&&... args) {
  return {reason, fmt::vformat(format, fmt::make_format_args(args...))};
}

// A bad request, option or file.
template <typename... Args>
Error Invalid(fmt::format_string<Args...> format, Args&&... args) {
  return {Reason::kInvalid, fmt::vformat(format, fmt::make_format_args(args...))};
}

// A bad query, or a value that a function cannot compute. Only these does SAFE. turn into NULL.
template <typename... Args>
Error InvalidQuery(fmt::format_string<Args...> format, Args&&... args) {
  return {Reason::kInvalidQuery, fmt::vformat(format, fmt::make_format_args(args...))};
}

// A bad query, with " at [line:column]" appended.
template <typename... Args>
Error At(Position position, fmt::format_string<Args...> format, Args&&... args) {
  return InvalidQuery("{} at [{}:{}]", fmt::vformat(format, fmt::make_format_args(args...)),
                      position.line, position.column);
}

// Something that BigQuery has and Dremlin lacks. SAFE. does not hide it, and clients do not retry.
Error Unsupported(std::string_view feature);

// `kind` is "Table", "Dataset", "Job" and so on; `name` is as in "project:dataset.table".
Error NotFound(std::string_view kind, std::string_view name);
Error AlreadyExists(std::string_view kind, std::string_view name);

Error ResourcesExceeded(std::string_view cause);
Error Cancelled();
Error Internal(std::string_view cause);

}  // namespace error
}  // namespace dremlin

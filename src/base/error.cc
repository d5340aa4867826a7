#include "base/error.h"

namespace dremlin {

std::string_view ReasonName(Reason reason) {
  switch (reason) {
    case Reason::kAccessDenied:
      return "accessDenied";
    case Reason::kBytesBilledLimitExceeded:
      return "bytesBilledLimitExceeded";
    case Reason::kConditionNotMet:
      return "conditionNotMet";
    case Reason::kConflict:
      return "conflict";
    case Reason::kDuplicate:
      return "duplicate";
    case Reason::kInternalError:
      return "internalError";
    case Reason::kInvalid:
      return "invalid";
    case Reason::kInvalidQuery:
      return "invalidQuery";
    case Reason::kNotFound:
      return "notFound";
    case Reason::kParseError:
      return "parseError";
    case Reason::kRequestTooLarge:
      return "requestTooLarge";
    case Reason::kRequired:
      return "required";
    case Reason::kResourceInUse:
      return "resourceInUse";
    case Reason::kResourcesExceeded:
      return "resourcesExceeded";
    case Reason::kResponseTooLarge:
      return "responseTooLarge";
    case Reason::kStopped:
      return "stopped";
    case Reason::kTimeout:
      return "timeout";
  }
  return {};
}

namespace error {

Error Unsupported(std::string_view feature) {
  return Invalid("Dremlin does not support {}", feature);
}

Error NotFound(std::string_view kind, std::string_view name) {
  return Of(Reason::kNotFound, "Not found: {} {}", kind, name);
}

Error AlreadyExists(std::string_view kind, std::string_view name) {
  return Of(Reason::kDuplicate, "Already Exists: {} {}", kind, name);
}

Error ResourcesExceeded(std::string_view cause) {
  return Of(Reason::kResourcesExceeded, "Resources exceeded during query execution: {}", cause);
}

Error Cancelled() {
  return {Reason::kStopped, "Job execution was cancelled: User requested cancellation"};
}

Error Internal(std::string_view cause) {
  return Of(Reason::kInternalError, "Internal error: {}", cause);
}

}  // namespace error
}  // namespace dremlin

// Google's error envelope, and the HTTP status of each reason.
#pragma once

#include <string_view>

#include "api/http/message.h"
#include "base/error.h"

namespace dremlin::http {

int StatusOf(Reason reason);

// The reason, message and location, as in a job's errorResult and in insertErrors.
Json ErrorProto(const Error& error);

Response ErrorResponse(const Error& error);
// For failures of HTTP itself, which have no Reason.
Response ErrorResponse(int status, std::string_view reason, std::string_view message);

// Calls `respond`, and returns any exception from it as an error response.
Response RespondOrFail(const std::function<Response()>& respond);

}  // namespace dremlin::http

// Reads a request's body as a JSON object.
#pragma once

#include "api/http/message.h"
#include "base/json_fields.h"
#include "base/limits.h"

namespace dremlin::http {

using dremlin::JsonFields;
using dremlin::ParseJsonObject;

inline Json ReadJsonObject(Request& request) {
  return ParseJsonObject(request.body.ReadAll(limits::kMaxRequestBytes));
}

}  // namespace dremlin::http

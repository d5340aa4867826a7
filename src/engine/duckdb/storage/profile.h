// The steps by which the engine ran a query, with what each gave and cost.
#pragma once

#include <functional>
#include <nlohmann/json_fwd.hpp>

namespace duckdb {
class Connection;
}

namespace dremlin::storage {

// Calls `run`, which must run one query on the connection, and close it if that fails. Returns a
// list of {name, rows, millis, inputs}, where `inputs` are indexes of earlier steps.
nlohmann::json Profile(duckdb::Connection& connection, const std::function<void()>& run);

}  // namespace dremlin::storage

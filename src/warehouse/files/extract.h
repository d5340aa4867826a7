// Writes rows to objects in buckets, for extract jobs and EXPORT DATA.
#pragma once

#include <string>
#include <vector>

#include "engine/duckdb/execution.h"
#include "formats/options.h"
#include "warehouse/context.h"
#include "warehouse/query/result.h"

namespace dremlin::warehouse {

// A "*" in a URI stands for a file number. Returns how many files each URI got.
std::vector<int64_t> ExtractRows(const Context& context, const Result& rows,
                                 const std::vector<std::string>& uris,
                                 const formats::WriteOptions& options, bool overwrite);
// The same for rows that `produce` streams to its consumer.
std::vector<int64_t> ExtractRows(const Context& context, const Schema& schema,
                                 const std::vector<std::string>& uris,
                                 const formats::WriteOptions& options, bool overwrite,
                                 const std::function<void(const engine::RowConsumer&)>& produce);

}  // namespace dremlin::warehouse

// Writes rows to objects in buckets, for extract jobs and EXPORT DATA.
#pragma once

#include <string>
#include <vector>

#include "formats/options.h"
#include "warehouse/context.h"
#include "warehouse/query/result.h"

namespace dremlin::warehouse {

// A "*" in a URI stands for a file number. Returns how many files each URI got.
std::vector<int64_t> ExtractRows(const Context& context, const Result& rows,
                                 const std::vector<std::string>& uris,
                                 const formats::WriteOptions& options, bool overwrite);

}  // namespace dremlin::warehouse

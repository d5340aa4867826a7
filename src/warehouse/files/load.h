// Loads files into a table, for load jobs and LOAD DATA.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "formats/file_source.h"
#include "warehouse/changes/destination.h"

namespace dremlin::warehouse {

// The files that gs:// URIs name. Throws if one of them names none.
std::vector<formats::SourceFile> FindFiles(const Context& context,
                                           const std::vector<std::string>& uris);

struct LoadOutcome {
  formats::ReadReport report;
  int64_t output_bytes = 0;
};

// If the destination has no schema, that of the files or of the existing table applies.
// `on_open` gets the source before it is read, so that it can follow the progress.
using SourceWatcher = std::function<void(const std::shared_ptr<const formats::FileSource>&)>;
LoadOutcome LoadFiles(const Context& context, std::vector<formats::SourceFile> files,
                      const formats::ReadOptions& options, const Destination& destination,
                      const SourceWatcher& on_open = {});

}  // namespace dremlin::warehouse

// Changes canonical JSON text in place. An edit whose path does not fit the value does nothing.
#pragma once

#include <string>

#include "functions/json/path.h"

namespace dremlin::functions::json {

void SetAt(std::string& json, const Path& path, std::string_view value, bool create_if_missing);
// The path must not be the root.
void RemoveAt(std::string& json, const Path& path);

// `elements` are any number of values, with commas between them.
void InsertAt(std::string& json, const Path& path, std::string_view elements);
void AppendAt(std::string& json, const Path& path, std::string_view elements);

struct StripOptions {
  bool include_arrays;
  bool remove_empty;
};
void StripNullsAt(std::string& json, const Path& path, StripOptions options);

}  // namespace dremlin::functions::json

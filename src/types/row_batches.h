// Reads a small source on the caller's thread.
#pragma once

#include <functional>

#include "types/row_source.h"

namespace dremlin {

void ForEachBatch(const RowSource& source, const std::function<void(const Batch&)>& consume);

}  // namespace dremlin

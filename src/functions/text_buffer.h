// Room for a kernel to build its text in, without allocating for each row.
#pragma once

#include <string>

namespace dremlin::functions {

// The thread's one buffer, emptied. A view of it lasts until the next call.
inline std::string& EmptyTextBuffer() {
  thread_local std::string buffer;
  buffer.clear();
  return buffer;
}

}  // namespace dremlin::functions

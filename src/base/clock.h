// The wall clock, in the units that BigQuery's resources use.
#pragma once

#include <chrono>
#include <cstdint>

namespace dremlin {

inline int64_t NowMicros() {
  using std::chrono::microseconds;
  using std::chrono::system_clock;
  return duration_cast<microseconds>(system_clock::now().time_since_epoch()).count();
}

inline int64_t NowMillis() { return NowMicros() / 1000; }

}  // namespace dremlin

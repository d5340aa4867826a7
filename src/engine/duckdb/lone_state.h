// An accumulator's state outside the engine's own aggregation.
#pragma once

#include <boost/container/small_vector.hpp>

#include "functions/accumulator.h"

namespace dremlin::engine {

class LoneState {
 public:
  explicit LoneState(const functions::Accumulator& accumulator)
      : destroy_(accumulator.destroy), words_(accumulator.state_bytes / sizeof(uint64_t) + 1) {
    accumulator.create(get());
  }
  LoneState(const LoneState&) = delete;
  LoneState& operator=(const LoneState&) = delete;
  ~LoneState() {
    if (destroy_ != nullptr) destroy_(get());
  }

  void* get() const { return words_.data(); }

 private:
  void (*destroy_)(void*);
  mutable boost::container::small_vector<uint64_t, 16> words_;
};

}  // namespace dremlin::engine

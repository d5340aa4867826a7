// Writes the elements of a GENERATE_ function, up to BigQuery's limit.
#pragma once

#include "base/error.h"
#include "base/limits.h"
#include "types/column_writer.h"

namespace dremlin::functions {

class Sequence {
 public:
  Sequence(Output out, std::string_view function) : out_(out), function_(function) {
    out_.BeginArray();
  }

  template <typename T>
  void Append(const T& element) {
    if (++size_ > limits::kMaxGeneratedElements) {
      throw error::InvalidQuery("{} produced too many elements: the limit is {}", function_,
                                limits::kMaxGeneratedElements);
    }
    out_.AppendElement().Set(element);
  }

 private:
  Output out_;
  std::string_view function_;
  size_t size_ = 0;
};

}  // namespace dremlin::functions

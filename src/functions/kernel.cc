#include "functions/kernel.h"

namespace dremlin::functions::adapter {

void FailRow(const KernelCall& call, size_t row, const Error& error) {
  if (!call.safe || error.reason() != Reason::kInvalidQuery) throw Error(error);
  call.result.SetNull(row);
}

}  // namespace dremlin::functions::adapter

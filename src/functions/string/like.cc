#include "functions/string/declare.h"
#include "functions/string/like_pattern.h"

namespace dremlin::functions {
namespace {

template <typename Text>
bool Like(std::string_view value, const LikePattern<Text>& pattern) {
  return pattern.Matches(value);
}

}  // namespace

void DeclareLike(Library& library) {
  library.Operator("$LIKE")
      .Signature(kBool, {kString, kString})
      .Kernel<Like<PlainText<Characters>>>()
      .CollatedKernel<Like<CollatedText>>()
      .Signature(kBool, {kBytes, kBytes})
      .Kernel<Like<PlainText<Bytes>>>();
}

}  // namespace dremlin::functions

// The state that the aggregates over one kind of sketch share: none yet, or the union so far.
#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace dremlin::functions {

template <typename Sketch>
class SketchUnion {
 public:
  void Add(std::string_view bytes) { Include(Sketch::Decode(bytes)); }
  void Merge(const SketchUnion& later) {
    if (later.sketch_) Include(*later.sketch_);
  }

 protected:
  std::optional<Sketch> sketch_;

 private:
  void Include(const Sketch& other) {
    if (sketch_) {
      sketch_->Merge(other);
    } else {
      sketch_ = other;
    }
  }
};

// As it stands, this is MERGE_PARTIAL.
template <typename Sketch>
struct EncodedUnion : SketchUnion<Sketch> {
  std::optional<std::string> Finish() const {
    return this->sketch_ ? std::optional(this->sketch_->Encode()) : std::nullopt;
  }
};

}  // namespace dremlin::functions

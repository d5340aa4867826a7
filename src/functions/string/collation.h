// The collation 'und:ci': Unicode's root order, which here sees accents but not letter case.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "functions/function.h"
#include "functions/string/units.h"

namespace dremlin::functions {

// Appends bytes that order, and are equal, as the texts do under the collation.
void AppendCollationKey(std::string& key, std::string_view text);

// The Check of a function that compares characters but cannot do so under a collation.
void RefuseCollation(ArgumentInfos arguments);

// A text as its collation weights, in which one can search. Ignorable characters have no weight.
// A cluster is a character with its combining marks; a match never splits one.
class CollatedText {
 public:
  static CollatedText Prepare(std::string_view text);
  // Valid until this thread's next call.
  static const CollatedText& Of(std::string_view text);

  std::u32string_view weights() const { return weights_; }

  // These take and return indexes of weights.
  bool IsBoundary(size_t index) const {
    return index == 0 || index == weights_.size() ||
           clusters_[index].begin != clusters_[index - 1].begin;
  }
  size_t After(size_t index) const;
  size_t Before(size_t index) const;

  bool StartsWith(const CollatedText& prefix) const;
  bool EndsWith(const CollatedText& suffix) const;
  // The first match that begins at or after a byte offset, or the last that begins at or before
  // it. The needle must have weights.
  std::optional<Span> FindFirst(const CollatedText& needle, size_t offset) const;
  std::optional<Span> FindLast(const CollatedText& needle, size_t offset) const;

 private:
  void Assign(std::string_view text);
  size_t FirstWeightFrom(size_t offset) const;
  std::optional<Span> WholeClusters(size_t index, size_t count) const;

  std::u32string weights_;
  std::vector<Span> clusters_;  // For each weight, the bytes that gave it.
};

}  // namespace dremlin::functions

#include "functions/aggregate/kll_sketch.h"

#include <algorithm>
#include <cmath>

#include "base/error.h"
#include "base/protobuf_wire.h"

namespace dremlin::functions {
namespace {

enum Tag { kFormat = 1, kIsFloat64, kPrecision, kLeast, kGreatest, kLevel };

constexpr std::string_view kFormatName = "KLL1";
constexpr size_t kMaxLevels = 62;

void RequireValid(bool condition) {
  if (!condition)
    throw error::InvalidQuery("Invalid input bytes: not a KLL sketch made by Dremlin");
}

}  // namespace

void KllSketch::Insert(int64_t key, size_t level) {
  total_weight_ += uint64_t{1} << std::min(level, kMaxLevels);
  if (total_weight_ >> kMaxLevels != 0) {
    throw error::InvalidQuery("The total weight of a KLL sketch is too large");
  }
  if (level >= levels_.size()) levels_.resize(level + 1);
  levels_[level].push_back(key);
  ++key_count_;
}

void KllSketch::Add(int64_t key, uint64_t weight) {
  least_ = std::min(least_, key);
  greatest_ = std::max(greatest_, key);
  for (; weight != 0; weight &= weight - 1) Insert(key, std::countr_zero(weight));
  if (key_count_ > capacity_) Compact();
}

void KllSketch::Merge(const KllSketch& other) {
  if (kind_ != other.kind_) {
    throw error::InvalidQuery("Cannot merge KLL sketches that were made from different types");
  }
  precision_ = std::min(precision_, other.precision_);
  least_ = std::min(least_, other.least_);
  greatest_ = std::max(greatest_, other.greatest_);
  for (size_t level = 0; level < other.levels_.size(); ++level) {
    for (const int64_t key : other.levels_[level]) Insert(key, level);
  }
  Compact();
}

// Each level may hold two thirds of what the one above it does.
size_t KllSketch::Capacity(size_t level) const {
  const auto depth = static_cast<double>(levels_.size() - 1 - level);
  const double top = 4 * static_cast<double>(precision_);
  return std::max<size_t>(64, static_cast<size_t>(top * std::pow(2.0 / 3, depth)));
}

void KllSketch::Compact() {
  for (;;) {
    capacity_ = 0;
    for (size_t level = 0; level < levels_.size(); ++level) capacity_ += Capacity(level);
    if (key_count_ <= capacity_) return;
    for (size_t level = 0; level < levels_.size(); ++level) {
      if (levels_[level].size() > Capacity(level)) Halve(level);
    }
  }
}

// Of each pair of neighbours, one moves up a level and stands for both.
void KllSketch::Halve(size_t level) {
  if (level + 1 == levels_.size()) levels_.emplace_back();
  std::vector<int64_t>& keys = levels_[level];
  std::ranges::sort(keys);
  const size_t unpaired = keys.size() % 2;
  // Which one must look random, or the errors add up; it need not be, so results repeat.
  const size_t coin = ++halvings_ * 0x9E37'79B9'7F4A'7C15 >> 63;
  for (size_t i = unpaired + coin; i < keys.size(); i += 2) {
    levels_[level + 1].push_back(keys[i]);
  }
  key_count_ -= keys.size() / 2;
  keys.resize(unpaired);
}

std::vector<int64_t> KllSketch::KeysAtRanks(std::span<const size_t> ranks) const {
  std::vector<std::pair<int64_t, uint64_t>> weighted;
  for (size_t level = 0; level < levels_.size(); ++level) {
    for (const int64_t key : levels_[level]) weighted.emplace_back(key, uint64_t{1} << level);
  }
  std::ranges::sort(weighted);
  std::vector<int64_t> keys;
  auto next = weighted.begin();
  uint64_t passed = 0;
  for (const size_t rank : ranks) {
    while (passed + next->second <= rank) passed += next++->second;
    keys.push_back(rank == 0 ? least_ : rank + 1 == total_weight_ ? greatest_ : next->first);
  }
  return keys;
}

std::string KllSketch::Encode() const {
  using protobuf::AppendField;
  std::string bytes;
  AppendField(bytes, kFormat, kFormatName);
  AppendField(bytes, kIsFloat64, kind_ == kFloat64 ? 1 : 0);
  AppendField(bytes, kPrecision, precision_);
  AppendField(bytes, kLeast, least_);
  AppendField(bytes, kGreatest, greatest_);
  for (std::vector<int64_t> keys : levels_) {
    std::ranges::sort(keys);
    std::string steps;
    uint64_t previous = least_;
    for (const uint64_t key : keys)
      protobuf::AppendVarint(steps, key - std::exchange(previous, key));
    AppendField(bytes, kLevel, steps);
  }
  return bytes;
}

KllSketch KllSketch::Decode(std::string_view bytes) {
  const auto message = protobuf::Message::Parse(bytes);
  RequireValid(message && message->Bytes(kFormat) == kFormatName);
  KllSketch sketch(message->Number(kIsFloat64) != 0 ? kFloat64 : kInt64,
                   static_cast<int64_t>(message->Number(kPrecision)));
  sketch.least_ = static_cast<int64_t>(message->Number(kLeast));
  sketch.greatest_ = static_cast<int64_t>(message->Number(kGreatest));
  size_t level = 0;
  for (std::string_view steps : message->RepeatedBytes(kLevel)) {
    for (uint64_t key = sketch.least_; !steps.empty();) {
      const std::optional<uint64_t> step = protobuf::TakeVarint(steps);
      RequireValid(step.has_value());
      sketch.Insert(static_cast<int64_t>(key += *step), level);
    }
    ++level;
  }
  RequireValid(sketch.total_weight_ > 0 && sketch.precision_ > 0 &&
               sketch.precision_ <= kMaxPrecision);
  return sketch;
}

}  // namespace dremlin::functions

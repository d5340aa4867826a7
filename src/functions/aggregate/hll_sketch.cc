#include "functions/aggregate/hll_sketch.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <numbers>

#include "base/error.h"
#include "base/protobuf_wire.h"
#include "functions/aggregate/sketch_hash.h"

namespace dremlin::functions {
namespace {

enum SketchTag { kAlgorithm = 1, kValueCount, kEncodingVersion, kValueType, kState = 112 };
enum StateTag { kEntryCount = 2, kPrecision, kSparsePrecision, kRegisters, kEntries };

constexpr uint64_t kVersion = 2;
constexpr int kMaxSparsePrecision = 25;
constexpr int kRankBits = 6;

// The position, from 1, of the first set bit after the prefix.
int RankAfter(int prefix_bits, uint64_t hash) {
  return std::min(std::countl_zero(hash << prefix_bits), 64 - prefix_bits) + 1;
}

uint64_t BitAtRank(int prefix_bits, int rank) {
  return prefix_bits + rank > 64 ? 0 : uint64_t{1} << (64 - prefix_bits - rank);
}

// Ertl's estimator ("New cardinality estimation algorithms for HyperLogLog sketches", 2017), which
// has no bias to correct at any size.
double EstimateFromRegisters(const std::vector<uint8_t>& registers) {
  const auto size = static_cast<double>(registers.size());
  std::array<double, 65> shares{};
  for (const uint8_t rank : registers) shares[rank] += 1 / size;
  if (shares[0] == 1) return 0;
  double sum = shares[0];
  double power = shares[0];
  for (double weight = 1; power > 0; weight *= 2) {
    power *= power;
    sum += power * weight;
  }
  for (int rank = 1; rank < std::ssize(shares); ++rank) sum += std::ldexp(shares[rank], -rank);
  return std::min(size / (2 * std::numbers::ln2 * sum), 0x1p62);
}

void RequireValid(bool condition) {
  if (!condition) throw error::InvalidQuery("Invalid input bytes: not an HLL++ sketch");
}

}  // namespace

HllSketch::HllSketch(ValueType type, int precision)
    : type_(type),
      precision_(precision),
      sparse_precision_(std::min(precision + 5, kMaxSparsePrecision)) {}

uint32_t HllSketch::rank_flag() const {
  return 1U << std::max(sparse_precision_, precision_ + kRankBits);
}

// An entry is the long prefix alone if that shows the rank, and otherwise the short one and a rank.
uint32_t HllSketch::EntryOf(uint64_t hash) const {
  const auto prefix = static_cast<uint32_t>(hash >> (64 - sparse_precision_));
  const int extra_bits = sparse_precision_ - precision_;
  if (prefix % (1U << extra_bits) != 0) return prefix;
  return rank_flag() | prefix >> extra_bits << kRankBits | RankAfter(sparse_precision_, hash);
}

uint64_t HllSketch::HashOf(uint32_t entry) const {
  if (entry < rank_flag()) return uint64_t{entry} << (64 - sparse_precision_);
  const int rank = static_cast<int>(entry % (1U << kRankBits));
  return HashOf((entry - rank_flag()) >> kRankBits, sparse_precision_ - precision_ + rank);
}

uint64_t HllSketch::HashOf(size_t index, int rank) const {
  return index << (64 - precision_) | BitAtRank(precision_, rank);
}

void HllSketch::Add(std::string_view value) {
  ++value_count_;
  AddHash(SketchHash(value));
}

void HllSketch::AddHash(uint64_t hash) {
  if (is_sparse()) {
    entries_.push_back(EntryOf(hash));
    if (entries_.size() > 2 * normalized_entries_ + 256) Normalize();
  } else {
    uint8_t& rank = registers_[hash >> (64 - precision_)];
    rank = std::max(rank, static_cast<uint8_t>(RankAfter(precision_, hash)));
  }
}

void HllSketch::Normalize() {
  if (entries_.size() == normalized_entries_) return;
  const auto added = entries_.begin() + normalized_entries_;
  std::sort(added, entries_.end());
  std::inplace_merge(entries_.begin(), added, entries_.end());
  // Going backwards keeps the highest rank of each prefix.
  const auto kept = std::unique(entries_.rbegin(), entries_.rend(), [&](uint32_t a, uint32_t b) {
    return a == b || (b >= rank_flag() && a >> kRankBits == b >> kRankBits);
  });
  entries_.erase(entries_.begin(), kept.base());
  normalized_entries_ = entries_.size();
  const size_t most_bytes = (size_t{3} << precision_) / 4;
  if (entries_.size() * 5 > most_bytes && EncodeEntries().size() > most_bytes) MakeDense();
}

void HllSketch::MakeDense() {
  registers_.resize(size_t{1} << precision_);
  for (const uint32_t entry : std::exchange(entries_, {})) AddHash(HashOf(entry));
  normalized_entries_ = 0;
}

void HllSketch::AddContents(const HllSketch& other) {
  value_count_ += other.value_count_;
  if (!other.is_sparse()) MakeDense();
  for (const uint32_t entry : other.entries_) AddHash(other.HashOf(entry));
  for (size_t index = 0; index < other.registers_.size(); ++index) {
    if (other.registers_[index] != 0) AddHash(other.HashOf(index, other.registers_[index]));
  }
}

void HllSketch::Merge(const HllSketch& other) {
  if (type_ != other.type_) {
    throw error::InvalidQuery("Cannot merge HLL++ sketches that were made from different types");
  }
  if (other.precision_ < precision_ || other.sparse_precision_ < sparse_precision_) {
    HllSketch coarser(type_, std::min(precision_, other.precision_));
    coarser.sparse_precision_ = std::min(sparse_precision_, other.sparse_precision_);
    coarser.AddContents(*this);
    *this = std::move(coarser);
  }
  AddContents(other);
}

HllSketch HllSketch::Normalized() const {
  HllSketch copy = *this;
  copy.Normalize();
  return copy;
}

int64_t HllSketch::Estimate() const {
  if (entries_.size() != normalized_entries_) return Normalized().Estimate();
  if (!is_sparse()) return std::llround(EstimateFromRegisters(registers_));
  const double prefixes = std::ldexp(1, sparse_precision_);
  return std::llround(-prefixes * std::log1p(-static_cast<double>(entries_.size()) / prefixes));
}

std::string HllSketch::EncodeEntries() const {
  std::string bytes;
  uint32_t previous = 0;
  for (const uint32_t entry : entries_) {
    protobuf::AppendVarint(bytes, entry - std::exchange(previous, entry));
  }
  return bytes;
}

void HllSketch::DecodeEntries(std::string_view bytes) {
  const uint64_t end = rank_flag() + (uint64_t{1} << (precision_ + kRankBits));
  for (uint64_t entry = 0; !bytes.empty();) {
    const std::optional<uint64_t> step = protobuf::TakeVarint(bytes);
    RequireValid(step && *step < end - entry);
    entry += *step;
    RequireValid(entry < rank_flag() || entry % (1U << kRankBits) != 0);
    AddHash(HashOf(static_cast<uint32_t>(entry)));
  }
}

std::string HllSketch::Encode() const {
  using protobuf::AppendField;
  if (entries_.size() != normalized_entries_) return Normalized().Encode();
  std::string state;
  if (is_sparse()) AppendField(state, kEntryCount, entries_.size());
  AppendField(state, kPrecision, precision_);
  AppendField(state, kSparsePrecision, sparse_precision_);
  AppendField(state, is_sparse() ? kEntries : kRegisters,
              is_sparse() ? EncodeEntries() : std::string(registers_.begin(), registers_.end()));
  std::string bytes;
  AppendField(bytes, kAlgorithm, kState);
  AppendField(bytes, kValueCount, value_count_);
  AppendField(bytes, kEncodingVersion, kVersion);
  AppendField(bytes, kValueType, type_);
  AppendField(bytes, kState, state);
  return bytes;
}

HllSketch HllSketch::Decode(std::string_view bytes) {
  const auto message = protobuf::Message::Parse(bytes);
  RequireValid(message && message->Number(kAlgorithm) == kState &&
               message->Number(kEncodingVersion) == kVersion);
  const auto state = protobuf::Message::Parse(message->Bytes(kState));
  RequireValid(state.has_value());
  const uint64_t precision = state->Number(kPrecision);
  const uint64_t sparse_precision = std::max(precision, state->Number(kSparsePrecision));
  RequireValid(precision >= kMinPrecision && precision <= kMaxPrecision &&
               sparse_precision <= kMaxSparsePrecision);
  HllSketch sketch(ValueType{message->Number(kValueType)}, static_cast<int>(precision));
  sketch.sparse_precision_ = static_cast<int>(sparse_precision);
  sketch.value_count_ = message->Number(kValueCount);
  const std::string_view registers = state->Bytes(kRegisters);
  RequireValid(registers.empty() || registers.size() == size_t{1} << precision);
  sketch.registers_.assign(registers.begin(), registers.end());
  RequireValid(
      std::ranges::all_of(sketch.registers_, [&](uint8_t rank) { return rank <= 65 - precision; }));
  sketch.DecodeEntries(state->Bytes(kEntries));
  sketch.Normalize();
  return sketch;
}

}  // namespace dremlin::functions

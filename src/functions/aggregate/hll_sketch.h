// A HyperLogLog++ sketch, which estimates a number of distinct values, in BigQuery's encoding.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace dremlin::functions {

class HllSketch {
 public:
  static constexpr int kMinPrecision = 10;
  static constexpr int kMaxPrecision = 24;

  // The numbers for INT64 and for STRING and BYTES are BigQuery's; the others are Dremlin's own.
  enum ValueType : uint64_t { kIntegers = 8, kText = 11, kNumerics = 1001, kBigNumerics = 1002 };

  HllSketch(ValueType type, int precision);
  // Throws if the bytes are not a sketch.
  static HllSketch Decode(std::string_view bytes);
  std::string Encode() const;

  // Takes the bytes of a value.
  void Add(std::string_view value);
  // The lower precision wins. Throws if the sketches are of different types.
  void Merge(const HllSketch& other);
  int64_t Estimate() const;

 private:
  // While there are few values, each has an entry that keeps sparse_precision_ bits of its hash.
  // Later there is a register for each prefix of precision_ bits.
  bool is_sparse() const { return registers_.empty(); }
  uint32_t rank_flag() const;
  uint32_t EntryOf(uint64_t hash) const;
  // The least hash that has this entry, or this rank in this register.
  uint64_t HashOf(uint32_t entry) const;
  uint64_t HashOf(size_t index, int rank) const;

  void AddHash(uint64_t hash);
  void AddContents(const HllSketch& other);
  // Leaves one entry for each prefix, in order, or moves to registers if those are smaller.
  void Normalize();
  HllSketch Normalized() const;
  void MakeDense();
  std::string EncodeEntries() const;
  void DecodeEntries(std::string_view bytes);

  ValueType type_;
  int precision_;
  int sparse_precision_;
  uint64_t value_count_ = 0;
  std::vector<uint32_t> entries_;
  size_t normalized_entries_ = 0;
  std::vector<uint8_t> registers_;
};

}  // namespace dremlin::functions

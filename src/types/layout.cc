#include "types/layout.h"

namespace dremlin {
namespace {

constexpr uint64_t kSignBit = uint64_t{1} << 63;

}  // namespace

static_assert(std::endian::native == std::endian::little);
static_assert(sizeof(StringSlot) == 16 && sizeof(Interval) == 16 && sizeof(Numeric) == 16);

size_t SlotBytes(TypeKind kind) {
  switch (kind) {
    case kRange:
    case kStruct:
      return 0;
    case kBool:
      return 1;
    case kDate:
      return 4;
    case kInt64:
    case kFloat64:
    case kTime:
    case kDatetime:
    case kTimestamp:
      return 8;
    default:
      return 16;
  }
}

bool HasStringSlots(TypeKind kind) {
  return kind == kString || kind == kBytes || kind == kJson || kind == kGeography ||
         kind == kBigNumeric;
}

std::vector<Type> ChildTypes(const Type& type) {
  if (type.is(kArray)) return {type.element()};
  if (type.is(kRange)) return {type.element(), type.element()};
  std::vector<Type> types;
  for (const StructField& field : type.fields()) types.push_back(field.type);
  return types;
}

SortableBigNumeric ToSortable(const BigNumeric& number) {
  const auto& words = number.words;
  return std::bit_cast<SortableBigNumeric>(
      std::array{__builtin_bswap64(words[3] ^ kSignBit), __builtin_bswap64(words[2]),
                 __builtin_bswap64(words[1]), __builtin_bswap64(words[0])});
}

BigNumeric FromSortable(std::string_view bytes) {
  std::array<uint64_t, 4> words{};
  std::memcpy(words.data(), bytes.data(), sizeof words);
  return {{__builtin_bswap64(words[3]), __builtin_bswap64(words[2]), __builtin_bswap64(words[1]),
           __builtin_bswap64(words[0]) ^ kSignBit}};
}

}  // namespace dremlin

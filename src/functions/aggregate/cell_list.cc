#include "functions/aggregate/cell_list.h"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace dremlin::functions {
namespace {

constexpr int64_t kNanKey = std::numeric_limits<int64_t>::min() + 1;
constexpr int64_t kMagnitudeBits = std::numeric_limits<int64_t>::max();

// Puts in place the items at the ranks, among the positions from `begin` to `end`.
template <typename Item, typename Less>
void Select(std::vector<Item>& items, size_t begin, size_t end, std::span<const size_t> ranks,
            Less less) {
  if (ranks.empty()) return;
  const size_t middle = ranks[ranks.size() / 2];
  std::nth_element(items.begin() + begin, items.begin() + middle, items.begin() + end, less);
  const auto [first, last] = std::ranges::equal_range(ranks, middle);
  Select(items, begin, middle, {ranks.begin(), first}, less);
  Select(items, middle + 1, end, {last, ranks.end()}, less);
}

struct KeyedRow {
  int64_t key;
  size_t row;
};

bool HasSortKey(const Type& type) {
  return type.is(kInt64) || type.is(kFloat64) || type.is(kTimestamp) || type.is(kDatetime);
}

std::vector<size_t> RowsBySortKey(const ColumnView& view, size_t size,
                                  std::span<const size_t> ranks) {
  std::vector<KeyedRow> items(size);
  size_t nulls = 0;
  size_t end = size;
  for (size_t row = 0; row < size; ++row) {
    if (view.IsNull(row)) {
      items[nulls++].row = row;
    } else {
      const bool is_float = view.type.is(kFloat64);
      items[--end] = {is_float ? ToSortKey(view.Get<double>(row)) : view.Get<int64_t>(row), row};
    }
  }
  Select(items, nulls, size, {std::ranges::lower_bound(ranks, nulls), ranks.end()},
         [](const KeyedRow& a, const KeyedRow& b) { return a.key < b.key; });
  std::vector<size_t> rows;
  for (const size_t rank : ranks) rows.push_back(items[rank].row);
  return rows;
}

}  // namespace

void CellList::Grow(const Type& type, size_t count) {
  size_ += count;
  if (size_ <= capacity_) return;
  capacity_ = std::max(size_, capacity_ * 2);
  if (!column_) column_ = std::make_unique<Column>(type, capacity_);
  column_->Reserve(capacity_);
}

void CellList::Append(Cell cell) {
  Grow(cell.type(), 1);
  column_->Copy(size_ - 1, cell);
}

void CellList::Append(const CellList& other) {
  if (other.size_ == 0) return;
  Grow(other.column_->type(), other.size_);
  column_->CopyRows(size_ - other.size_, other.View(), 0, other.size_);
}

std::vector<size_t> CellList::RowsAtRanks(std::span<const size_t> ranks) const {
  const ColumnView view = View();
  if (HasSortKey(view.type)) return RowsBySortKey(view, size_, ranks);
  std::vector<size_t> order(size_);
  std::iota(order.begin(), order.end(), 0);
  Select(order, 0, size_, ranks,
         [&](size_t a, size_t b) { return Compare({view, a}, {view, b}) < 0; });
  std::vector<size_t> rows;
  for (const size_t rank : ranks) rows.push_back(order[rank]);
  return rows;
}

size_t NearestRank(uint64_t count, uint64_t numerator, uint64_t denominator) {
  const Uint128 product = Uint128{count} * numerator;
  return product == 0 ? 0 : static_cast<size_t>((product - 1) / denominator);
}

// The product is rounded to FLOAT64 first, so that 0.8 of 5 is 4 although 0.8 is stored as a
// little more than four fifths.
size_t NearestRank(uint64_t count, double fraction) {
  const auto position = static_cast<uint64_t>(std::ceil(static_cast<double>(count) * fraction));
  return std::clamp<uint64_t>(position, 1, count) - 1;
}

int64_t ToSortKey(double number) {
  if (std::isnan(number)) return kNanKey;
  const auto bits = std::bit_cast<int64_t>(number);
  return bits < 0 ? bits ^ kMagnitudeBits : bits;
}

double FromSortKey(int64_t key) {
  return key == kNanKey ? std::nan("")
                        : std::bit_cast<double>(key < 0 ? key ^ kMagnitudeBits : key);
}

}  // namespace dremlin::functions

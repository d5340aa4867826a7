#include "functions/operators/row_matching.h"

namespace dremlin::functions {
namespace {

// Works backwards to learn how far a match can reach from each state at each row, so that no match
// needs backtracking.
class Matcher {
 public:
  static constexpr int32_t kNoMatch = -1;

  Matcher(Cell rows, Cell steps) : rows_(rows), count_(rows.size()) {
    for (size_t i = 0; i < steps.size(); i += 5) {
      const auto at = [&](size_t field) { return steps[i + field].As<int64_t>(); };
      const PatternStep step{at(0), at(1), at(2), at(3), at(4)};
      states_.resize(std::max<size_t>(states_.size(), std::max(step.from, step.to) + 1));
      states_[step.from].push_back(step);
    }
    constexpr size_t kMaxCells = size_t{1} << 28;
    if ((count_ + 1) * states_.size() > kMaxCells) {
      throw error::ResourcesExceeded("A MATCH_RECOGNIZE partition is too large for its pattern");
    }
    reach_.resize((count_ + 1) * states_.size(), kNoMatch);
    for (size_t row = count_ + 1; row-- > 0;) {
      for (size_t state = 0; state < states_.size(); ++state) {
        int32_t& furthest = reach_[row * states_.size() + state];
        for (const PatternStep& step : states_[state])
          furthest = std::max(furthest, Reach(step, row));
      }
    }
  }

  int32_t Reach(size_t state, size_t row) const { return reach_[row * states_.size() + state]; }

  // The preferred step among those after which the match can end at `end` or later.
  const PatternStep& Choose(size_t state, size_t row, int32_t end) const {
    return *std::ranges::find_if(states_[state],
                                 [&](auto& step) { return Reach(step, row) >= end; });
  }

 private:
  int32_t Reach(const PatternStep& step, size_t row) const {
    if ((step.only_at_start != 0 && row != 0) || (step.only_at_end != 0 && row != count_))
      return kNoMatch;
    if (step.symbol == PatternStep::kAccept) return static_cast<int32_t>(row);
    if (row == count_) return kNoMatch;
    const Cell holds = rows_[row][0][step.symbol];
    return !holds.is_null() && holds.As<bool>() ? Reach(step.to, row + 1) : kNoMatch;
  }

  Cell rows_;
  size_t count_;
  std::vector<std::vector<PatternStep>> states_{1};
  std::vector<int32_t> reach_;
};

}  // namespace

void MatchRows(Output out, Cell rows, Cell steps, bool overlapping, bool longest) {
  const Matcher matcher(rows, steps);
  out.BeginArray();
  int64_t match_number = 0;
  for (size_t start = 0; start < rows.size(); ++start) {
    if (matcher.Reach(0, start) == Matcher::kNoMatch) continue;
    ++match_number;
    const int32_t end = longest ? matcher.Reach(0, start) : 0;
    size_t row = start;
    for (const PatternStep* step = &matcher.Choose(0, row, end);
         step->symbol != PatternStep::kAccept; step = &matcher.Choose(step->to, ++row, end)) {
      const Output matched = out.AppendElement();
      matched.field(0).Set(match_number);
      matched.field(1).Set(static_cast<int64_t>(row - start + 1));
      matched.field(2).Set(step->symbol);
      matched.field(3).Set(rows[row][1]);
    }
    if (row == start) {
      const Output empty = out.AppendElement();
      empty.field(0).Set(match_number);
      for (const size_t field : {1, 2, 3}) empty.field(field).SetNull();
    } else if (!overlapping) {
      start = row - 1;
    }
  }
}

}  // namespace dremlin::functions

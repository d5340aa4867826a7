// Finds the matches of a MATCH_RECOGNIZE pattern in one partition.
#pragma once

#include <cstdint>

#include "functions/kernel.h"

namespace dremlin::functions {

// A step of the pattern's automaton, which starts in state 0. A state's steps are adjacent, the
// preferred one first. In an ARRAY<INT64> each step is these five numbers.
struct PatternStep {
  static constexpr int64_t kAccept = -1;

  int64_t from;
  int64_t symbol;  // That of the row which it takes, or kAccept.
  int64_t to;
  int64_t only_at_start;
  int64_t only_at_end;
};

// Each row is a STRUCT of a STRUCT with a BOOL for each symbol, and of its values. The result has a
// STRUCT for each matched row: match number, row number in the match, symbol, values. An empty
// match gives one whose last three are NULL.
void MatchRows(Output out, Cell rows, Cell steps, bool overlapping, bool longest);

}  // namespace dremlin::functions

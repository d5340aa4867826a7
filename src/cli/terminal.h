// Text for people: its width on a terminal, counts and sizes, and a line of progress.
#pragma once

#include <chrono>
#include <cstdint>
#include <cstdio>
#include <string>
#include <string_view>

namespace dremlin::cli {

// 0 when the stream is not a terminal.
size_t TerminalWidth(FILE* stream);

// In columns, of which East Asian characters take two and accents none.
size_t DisplayWidth(std::string_view text);
// The text, cut with an ellipsis if it is wider.
std::string Shortened(std::string_view text, size_t width);
// Control characters as escapes, so that data cannot move the cursor.
std::string Printable(std::string_view text);

// "1,234 rows", "1 row".
std::string Counted(int64_t count, std::string_view noun);
// "1.5 MiB".
std::string ByteSize(int64_t bytes);

// Writes results; throws when nobody reads them any more.
void WriteOutput(std::string_view text);

// A line on standard error that is redrawn in place, and erased at the end. It shows only on a
// terminal, and only for work that takes a while.
class ProgressLine {
 public:
  ProgressLine() = default;
  ProgressLine(const ProgressLine&) = delete;
  ProgressLine& operator=(const ProgressLine&) = delete;
  ~ProgressLine() { Erase(); }

  // Draws a bar when `total` is known, which is when it is positive.
  void Show(std::string_view label, int64_t done = 0, int64_t total = 0);
  void Erase();
  // Since construction, such as "12 ms" or "3.4 s".
  std::string Elapsed() const;

 private:
  using Clock = std::chrono::steady_clock;

  Clock::time_point start_ = Clock::now();
  Clock::time_point drawn_ = start_;
  bool is_visible_ = false;
};

}  // namespace dremlin::cli

#include "cli/terminal.h"

#include <sys/ioctl.h>
#include <unicode/uchar.h>
#include <unicode/utf8.h>

#include <csignal>

#include "cli/interrupts.h"
#include "objects/file.h"

namespace dremlin::cli {
namespace {

using namespace std::chrono_literals;

// Takes the first character off the text, and returns its width.
size_t TakeCharacter(std::string_view& text) {
  const auto* bytes = reinterpret_cast<const uint8_t*>(text.data());
  size_t length = 0;
  UChar32 c = 0;
  U8_NEXT(bytes, length, text.size(), c);  // NOLINT(bugprone-inc-dec-in-conditions)
  text.remove_prefix(length);
  if (c < 0x300) return 1;
  if ((U_GET_GC_MASK(c) & (U_GC_MN_MASK | U_GC_ME_MASK | U_GC_CF_MASK)) != 0) return 0;
  const int kind = u_getIntPropertyValue(c, UCHAR_EAST_ASIAN_WIDTH);
  return kind == U_EA_WIDE || kind == U_EA_FULLWIDTH ? 2 : 1;
}

}  // namespace

size_t TerminalWidth(FILE* stream) {
  constexpr size_t kUsualWidth = 80;
  winsize size{};
  if (ioctl(fileno(stream), TIOCGWINSZ, &size) != 0) return 0;
  return size.ws_col == 0 ? kUsualWidth : size.ws_col;
}

size_t DisplayWidth(std::string_view text) {
  size_t width = 0;
  while (!text.empty()) width += TakeCharacter(text);
  return width;
}

std::string Shortened(std::string_view text, size_t width) {
  if (DisplayWidth(text) <= width) return std::string(text);
  std::string_view rest = text;
  size_t kept = 0;
  for (size_t used = TakeCharacter(rest); used < width; used += TakeCharacter(rest)) {
    kept = text.size() - rest.size();
  }
  return fmt::format("{}…", text.substr(0, kept));
}

std::string Printable(std::string_view text) {
  std::string printable;
  for (const char c : text) {
    if (static_cast<unsigned char>(c) >= ' ' && c != '\x7f') {
      printable += c;
    } else if (const size_t known = std::string_view("\n\r\t").find(c);
               known != std::string::npos) {
      printable += {'\\', "nrt"[known]};
    } else {
      printable += fmt::format("\\x{:02x}", static_cast<int>(c));
    }
  }
  return printable;
}

std::string Counted(int64_t count, std::string_view noun) {
  return fmt::format("{} {}{}", fmt::group_digits(count), noun, count == 1 ? "" : "s");
}

std::string ByteSize(int64_t bytes) {
  if (bytes < 1024) return fmt::format("{} B", bytes);
  const int power = (std::bit_width(static_cast<uint64_t>(bytes)) - 1) / 10;
  return fmt::format("{:.1f} {}iB", std::ldexp(bytes, -10 * power), "KMGTPE"[power - 1]);
}

void WriteOutput(std::string_view text) {
  if (std::fwrite(text.data(), 1, text.size(), stdout) == text.size() && std::fflush(stdout) == 0) {
    return;
  }
  if (errno == EPIPE) throw Interrupted(SIGPIPE);
  throw objects::FileError("write", "standard output");
}

void ProgressLine::Show(std::string_view label, int64_t done, int64_t total) {
  constexpr size_t kBarWidth = 24;
  if (Clock::now() - drawn_ < 100ms) return;
  drawn_ = Clock::now();
  const size_t width = TerminalWidth(stderr);
  if (width == 0) return;
  std::string line = fmt::format("{}  {}", label, Elapsed());
  if (total > 0) {
    const double share = std::clamp(static_cast<double>(done) / total, 0.0, 1.0);
    const auto filled = static_cast<size_t>(share * kBarWidth);
    line = fmt::format("{:█<{}}{:░<{}} {:3.0f}%  {}", "", filled, "", kBarWidth - filled,
                       share * 100, line);
  }
  fmt::print(stderr, "\r{}\x1b[K", Shortened(Printable(line), width - 1));
  is_visible_ = true;
}

void ProgressLine::Erase() {
  if (std::exchange(is_visible_, false)) std::fputs("\r\x1b[K", stderr);
}

std::string ProgressLine::Elapsed() const {
  const double seconds = std::chrono::duration<double>(Clock::now() - start_).count();
  return seconds < 1 ? fmt::format("{:.0f} ms", seconds * 1000) : fmt::format("{:.1f} s", seconds);
}

}  // namespace dremlin::cli

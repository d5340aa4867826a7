#include "types/text_scanner.h"

#include <array>

namespace dremlin {

void AppendPadded(std::string& out, int64_t number, int width) {
  std::array<char, 20> digits;
  int count = 0;
  do {
    digits[count++] = static_cast<char>('0' + number % 10);
    number /= 10;
  } while (number != 0);
  for (; width > count; --width) out += '0';
  while (count > 0) out += digits[--count];
}

void AppendFractionDigits(std::string& out, int microseconds, int digits) {
  const size_t start = out.size();
  AppendPadded(out, microseconds, 6);
  out.resize(start + digits, '0');
}

void AppendFraction(std::string& out, int microseconds) {
  if (microseconds == 0) return;
  out += '.';
  AppendFractionDigits(out, microseconds, microseconds % 1000 == 0 ? 3 : 6);
}

}  // namespace dremlin

// Splits the format string of FORMAT_DATE, PARSE_DATE and their relatives into elements.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "types/type.h"

namespace dremlin::functions::times {

struct FormatElement {
  static constexpr int kAllDigits = -1;

  char letter = 0;   // The Y of %Y; 0 for plain text.
  std::string text;  // As written.
  char padding = 0;  // The flag '-', '_' or '0', if there is one.
  bool upper_case = false;
  int width = 0;
  bool extended = false;   // Whether it is an E element, or %z with a colon.
  int digits = 0;          // The number in %E3S or %E4Y.
  bool is_lacked = false;  // Whether the type has no such part, as DATE has no %H.
};

// An element that stands for several, such as %F, comes back as those.
std::vector<FormatElement> SplitFormatString(std::string_view format, TypeKind type);

}  // namespace dremlin::functions::times

#include "functions/time/format_string.h"

#include "types/text_scanner.h"

namespace dremlin::functions::times {
namespace {

bool Lacks(TypeKind type, char letter) {
  std::string_view lacked;
  if (type == kDate) lacked = "cfHIklMPpRrSsTXZz";
  if (type == kTime) lacked = "AaBbCcDdeFGghJjmQUuVWwxYyZz";
  if (type == kDatetime) lacked = "Zz";
  return lacked.find(letter) != std::string_view::npos;
}

// Empty unless the element stands for others.
std::string_view Expansion(char letter) {
  switch (letter) {
    case 'c':
      return "%a %b %e %H:%M:%S %Y";
    case 'D':
    case 'x':
      return "%m/%d/%y";
    case 'F':
      return "%Y-%m-%d";
    case 'h':
      return "%b";
    case 'n':
      return "\n";
    case 'R':
      return "%H:%M";
    case 'r':
      return "%I:%M:%S %p";
    case 'T':
    case 'X':
      return "%H:%M:%S";
    case 't':
      return "\t";
    default:
      return {};
  }
}

// Takes all that stands between the percent sign and the letter.
void TakeModifiers(TextScanner& in, FormatElement& element) {
  while (true) {
    if (in.Take('^')) {
      element.upper_case = true;
    } else if (in.peek() == '-' || in.peek() == '_' || in.peek() == '0') {
      element.padding = in.peek();
      in.Skip(1);
    } else {
      break;
    }
  }
  in.TakeDigits(1, 3, element.width);
  if (in.Take('E')) {
    element.extended = true;
    if (in.Take('*')) {
      element.digits = FormatElement::kAllDigits;
    } else {
      in.TakeDigits(1, 3, element.digits);
    }
  } else if (in.rest().starts_with(":z")) {
    element.extended = in.Take(':');
  } else {
    in.Take('O');
  }
}

// The percent sign has been taken. One that begins no element is plain text.
FormatElement TakeElement(TextScanner& in) {
  if (in.Take('%')) return {.text = "%"};
  TextScanner ahead = in;
  FormatElement element;
  TakeModifiers(ahead, element);
  if (!IsLetter(ahead.peek())) return {.text = "%"};
  element.letter = ahead.peek();
  ahead.Skip(1);
  element.text = "%" + std::string(in.rest().substr(0, in.rest().size() - ahead.rest().size()));
  in = ahead;
  // %ET is the T between a date and a time.
  return element.text == "%ET" ? FormatElement{.text = "T"} : element;
}

void AppendElements(std::vector<FormatElement>& elements, std::string_view format, TypeKind type) {
  for (TextScanner in(format); !in.at_end();) {
    if (!in.Take('%')) {
      elements.push_back({.text = std::string(in.rest().substr(0, in.rest().find('%')))});
      in.Skip(elements.back().text.size());
      continue;
    }
    FormatElement element = TakeElement(in);
    element.is_lacked = Lacks(type, element.letter);
    if (const auto parts = Expansion(element.letter); !parts.empty() && !element.is_lacked) {
      AppendElements(elements, parts, type);
    } else {
      elements.push_back(std::move(element));
    }
  }
}

}  // namespace

std::vector<FormatElement> SplitFormatString(std::string_view format, TypeKind type) {
  std::vector<FormatElement> elements;
  AppendElements(elements, format, type);
  return elements;
}

}  // namespace dremlin::functions::times

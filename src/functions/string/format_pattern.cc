#include "functions/string/format_pattern.h"

#include "base/ascii.h"
#include "base/error.h"
#include "functions/string/units.h"

namespace dremlin::functions {
namespace {

using std::string_view;

bool Take(string_view& rest, char expected) {
  if (!rest.starts_with(expected)) return false;
  rest.remove_prefix(1);
  return true;
}

// Stops growing at a size that is refused later.
int64_t TakeNumber(string_view& rest) {
  int64_t number = 0;
  for (; !rest.empty() && IsDigit(rest[0]); rest.remove_prefix(1)) {
    number = std::min<int64_t>(number * 10 + rest[0] - '0', std::numeric_limits<int32_t>::max());
  }
  return number;
}

bool* FlagFor(FormatSpecifier& specifier, char flag) {
  switch (flag) {
    case '-':
      return &specifier.left_justified;
    case '+':
      return &specifier.plus_sign;
    case ' ':
      return &specifier.space_sign;
    case '#':
      return &specifier.alternate;
    case '0':
      return &specifier.zero_padded;
    case '\'':
      return &specifier.grouped;
    default:
      return nullptr;
  }
}

FormatSpecifier TakeSpecifier(string_view& rest, string_view pattern) {
  FormatSpecifier specifier;
  while (bool* flag = rest.empty() ? nullptr : FlagFor(specifier, rest[0])) {
    *flag = true;
    rest.remove_prefix(1);
  }
  specifier.takes_width = Take(rest, '*');
  if (!specifier.takes_width) specifier.width = TakeNumber(rest);
  if (Take(rest, '.')) {
    specifier.takes_precision = Take(rest, '*');
    if (!specifier.takes_precision) specifier.precision = TakeNumber(rest);
  }
  if (rest.empty()) {
    throw error::InvalidQuery("Unexpected end of format string while parsing specifier: {}",
                              pattern);
  }
  specifier.letter = rest[0];
  if (string_view("dioxXfFeEgGpPstT").find(specifier.letter) == string_view::npos) {
    throw error::InvalidQuery("Invalid format specifier character \"{}\" in FORMAT string: {}",
                              Characters::First(rest, 1), pattern);
  }
  rest.remove_prefix(1);
  return specifier;
}

// What the letter takes, or nothing if the type will do.
string_view ExpectedInstead(char letter, const Type& type) {
  switch (ToLower(letter)) {
    case 't':
      return {};
    case 's':
      return type.is(kString) ? "" : "STRING";
    case 'p':
      return type.is(kJson) ? "" : "JSON";
    case 'f':
    case 'e':
    case 'g':
      return type.is_number() && !type.is(kInt64) ? "" : "FLOAT64, NUMERIC or BIGNUMERIC";
    default:
      return type.is(kInt64) ? "" : "integer";
  }
}

}  // namespace

FormatPattern FormatPattern::Prepare(string_view text) {
  FormatPattern pattern;
  pattern.text_ = text;
  for (string_view rest = text; !rest.empty();) {
    if (!Take(rest, '%') || rest.starts_with('%')) {
      pattern.text_after_ += rest[0];
      rest.remove_prefix(1);
      continue;
    }
    const FormatSpecifier specifier = TakeSpecifier(rest, text);
    pattern.fields_.push_back({std::exchange(pattern.text_after_, {}), specifier});
    if (specifier.takes_width) pattern.argument_letters_ += '*';
    if (specifier.takes_precision) pattern.argument_letters_ += '*';
    pattern.argument_letters_ += specifier.letter;
  }
  return pattern;
}

// The messages count the pattern itself as the first argument.
void FormatPattern::CheckArguments(size_t count,
                                   const std::function<const Type&(size_t)>& type_of) const {
  if (count != argument_letters_.size()) {
    throw error::InvalidQuery("Too {} arguments to FORMAT for pattern \"{}\"; Expected {}; Got {}",
                              count < argument_letters_.size() ? "few" : "many", text_,
                              argument_letters_.size() + 1, count + 1);
  }
  for (size_t i = 0; i < count; ++i) {
    const string_view expected = ExpectedInstead(argument_letters_[i], type_of(i));
    if (!expected.empty()) {
      throw error::InvalidQuery("Invalid type for argument {} to FORMAT; Expected {}; Got {}",
                                i + 2, expected, type_of(i));
    }
  }
}

}  // namespace dremlin::functions

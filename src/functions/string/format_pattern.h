// The first argument of FORMAT: text with specifiers of the form %[flags][width][.precision]letter.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "types/type.h"

namespace dremlin::functions {

struct FormatSpecifier {
  char letter = 0;
  bool left_justified = false;  // -
  bool plus_sign = false;       // +
  bool space_sign = false;      // A space.
  bool alternate = false;       // #
  bool zero_padded = false;     // 0
  bool grouped = false;         // '
  int64_t width = 0;
  std::optional<int64_t> precision;
  // For a *, the number is an argument that comes before the value.
  bool takes_width = false;
  bool takes_precision = false;
};

class FormatPattern {
 public:
  struct Field {
    std::string text_before;
    FormatSpecifier specifier;
  };

  static FormatPattern Prepare(std::string_view text);

  // Throws unless the arguments after the pattern are as many, and of such types, as it needs.
  void CheckArguments(size_t count, const std::function<const Type&(size_t)>& type_of) const;

  const std::vector<Field>& fields() const { return fields_; }
  const std::string& text_after() const { return text_after_; }

 private:
  std::string text_;
  std::vector<Field> fields_;
  std::string text_after_;
  std::string argument_letters_;  // For each argument, its specifier's letter or *.
};

}  // namespace dremlin::functions

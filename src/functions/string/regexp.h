// A compiled RE2 expression, and the way in which GoogleSQL walks through its matches.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "types/type.h"

namespace re2 {
class RE2;
}

namespace dremlin::functions {

class Regexp {
 public:
  // `type` is STRING or BYTES. Throws if the pattern is not valid.
  Regexp(std::string_view pattern, TypeKind type);

  bool is_empty() const;
  bool IsFoundIn(std::string_view text) const;
  // Appends the text with each match replaced; \0 to \9 in the replacement stand for groups.
  void AppendReplaced(std::string& out, std::string_view text, std::string_view replacement) const;

  // Yields the capturing group of each match, or the whole match if there is no group.
  class Extractor {
   public:
    // Throws if there are several groups.
    Extractor(const Regexp& regexp, std::string_view text);
    bool Next();
    // Absent if the group took no part in the match.
    std::optional<std::string_view> extracted() const { return extracted_; }

   private:
    const Regexp& regexp_;
    std::string_view text_;
    size_t offset_ = 0;
    bool finished_ = false;
    std::optional<std::string_view> extracted_;
  };

 private:
  size_t After(std::string_view text, size_t at) const;

  std::shared_ptr<const re2::RE2> compiled_;
  TypeKind type_;
};

}  // namespace dremlin::functions

// The second argument of SEARCH: terms, "phrases" and `exact text`, joined by AND, OR and brackets.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "functions/string/text_analyzer.h"

namespace dremlin::functions {

class SearchQuery {
 public:
  // Throws if the query is malformed or has no token.
  SearchQuery(std::string_view query, std::string_view analyzer, std::string_view analyzer_options);

  bool Matches(std::string_view text) const;

  struct Node {
    enum Kind { kAll, kAny, kPhrase, kExact };
    Kind kind;
    std::vector<Node> operands;
    std::vector<std::string> tokens;  // A phrase's tokens, or the one exact text.
  };

 private:
  bool Holds(const Node& node, std::string_view text, const std::vector<std::string>& tokens) const;

  TextAnalyzer analyzer_;
  Node root_;
};

}  // namespace dremlin::functions

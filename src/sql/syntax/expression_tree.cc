#include "sql/syntax/expression_tree.h"

namespace dremlin::sql::ast {

std::string Path::ToString() const {
  std::string text;
  for (const Identifier& part : names) text += (text.empty() ? "" : ".") + part.name;
  return text;
}

std::vector<std::string> Path::ResourceParts() const {
  const std::string text = ToString();
  // The dots of a project such as example.com:sales do not separate parts.
  const size_t colon = text.find(':');
  std::vector<std::string> parts;
  size_t start = 0;
  size_t dot = text.find('.', colon == std::string::npos ? 0 : colon);
  for (; dot != std::string::npos; dot = text.find('.', start)) {
    parts.push_back(text.substr(start, dot - start));
    start = dot + 1;
  }
  parts.push_back(text.substr(start));
  return parts;
}

}  // namespace dremlin::sql::ast

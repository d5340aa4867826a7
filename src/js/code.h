// A piece of JavaScript source.
#pragma once

#include <string>

namespace dremlin::js {

struct Code {
  std::string name;  // What errors and stack traces call it, such as a gs:// URI.
  std::string text;
};

}  // namespace dremlin::js

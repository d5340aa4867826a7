// Fills in the Jinja template that a FugueSQL script is.
#pragma once

#include <map>
#include <string>
#include <string_view>

namespace dremlin::sql::fugue {

// A value that is written as a JSON number, boolean or array is one; any other is a string.
using Variables = std::map<std::string, std::string>;

std::string ExpandTemplate(std::string_view text, const Variables& variables);

}  // namespace dremlin::sql::fugue

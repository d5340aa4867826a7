// What the command line needs to know of SQL text without parsing it.
#pragma once

#include <string>
#include <string_view>

namespace dremlin::cli {

// If the message holds a position such as [2:8], the message followed by that line of the SQL
// with a caret under the column. `file` may be empty.
std::string WithCaret(const std::string& message, std::string_view sql, std::string_view file);

// Whether the last thing outside comments, strings and quoted names is a semicolon.
bool EndsWithSemicolon(std::string_view sql);

}  // namespace dremlin::cli

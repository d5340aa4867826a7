// Rewrites Jinja's tags for inja, whose language differs a little.
#pragma once

#include <string>
#include <string_view>

namespace dremlin::sql::fugue {

// Only the part of Jinja whose work is bounded passes. The result calls three functions that the
// caller must define: next_turn() in each turn of a loop, count_to(n) and joined(list, separator).
std::string TagsForInja(std::string_view text);

}  // namespace dremlin::sql::fugue

// The reference page of the built-in functions, from their declarations.
#pragma once

#include <string>

namespace dremlin::functions {

// Markdown.
std::string ReferencePage();

}  // namespace dremlin::functions

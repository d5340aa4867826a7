// The functions that BigQuery has and Dremlin lacks.
#pragma once

#include <span>
#include <string_view>

namespace dremlin::functions {

struct MissingFunction {
  std::string_view name;  // One that ends in .* stands for a whole family.
  std::string_view needs;
};

std::span<const MissingFunction> MissingFunctions();

// Throws error::Unsupported if the name, in any letter case, is that of such a function.
void RefuseIfMissing(std::string_view name);

}  // namespace dremlin::functions

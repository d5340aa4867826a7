// Numbers as FORMAT writes them, with sign, grouping and zero padding but no blank padding.
#pragma once

#include <string>

#include "functions/string/format_pattern.h"
#include "types/column_view.h"

namespace dremlin::functions {

// For %d, %i, %o, %x and %X.
void AppendFormattedInteger(std::string& out, int64_t number, const FormatSpecifier& specifier);

// For %f, %e, %g and their capitals. The cell is a FLOAT64, NUMERIC or BIGNUMERIC.
void AppendFormattedFraction(std::string& out, Cell number, const FormatSpecifier& specifier);

}  // namespace dremlin::functions

// Numbers to and from text, as CAST reads and writes them.
#pragma once

#include <string>
#include <string_view>

#include "base/error.h"
#include "types/scalars.h"

namespace dremlin {

Checked<int64_t> ParseInt64(std::string_view text);
Checked<double> ParseFloat64(std::string_view text);
Checked<Numeric> ParseNumeric(std::string_view text);
Checked<BigNumeric> ParseBigNumeric(std::string_view text);

void AppendText(std::string& out, int64_t number);
void AppendText(std::string& out, double number);
void AppendText(std::string& out, Numeric number);
void AppendText(std::string& out, const BigNumeric& number);

}  // namespace dremlin

// Numbers, and the words for no value, as people and spreadsheets type them.
#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace dremlin::formats {

// Respells a number such as 1.234,5 or (20) or 20- as CAST reads it. The other of '.' and ',' may
// group its digits, and so may a space or an apostrophe.
std::optional<std::string> PlainNumber(std::string_view text, char decimal_mark);

// Whether the text is a number with a currency sign or a unit beside it.
bool IsNumberWithUnit(std::string_view text);

// Such as "n/a", "NULL", "-" or a spreadsheet's "#DIV/0!".
bool IsWordForNoValue(std::string_view text);

}  // namespace dremlin::formats

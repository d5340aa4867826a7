// Numbers, and the words for no value, as people and spreadsheets type them.
#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace dremlin::formats {

// Respells a number such as 1.234,5 or (20) or 20- as CAST reads it. The other of '.' and ',' may
// group its digits, and so may a space or an apostrophe.
std::optional<std::string> PlainNumber(std::string_view text, char decimal_mark);

// Whether a number would damage the text: a code such as 007 or 0x1F, a phone number, or an integer
// past 64 bits.
bool IsCode(std::string_view text);

// Whether it is an integer that FLOAT64 would round, as it does most long ids.
bool IsTooLongForFloat(std::string_view text);

// Whether the text is a number with a currency sign or a unit beside it.
bool IsNumberWithUnit(std::string_view text);

// Such as "n/a", "NULL", "-" or a spreadsheet's "#DIV/0!".
bool IsWordForNoValue(std::string_view text);

}  // namespace dremlin::formats

// Writes JSON text: from SQL values, and from other JSON text.
#pragma once

#include <span>
#include <string>

#include "types/column_view.h"
#include "types/json_cursor.h"

namespace dremlin::functions::json {

// All but the first give canonical text, and differ in what becomes of a number that is too wide.
enum class Encoding { kToJsonString, kRefuseWide, kRoundWide, kStringifyWide };

void AppendEncoded(std::string& out, Cell value, Encoding encoding);

struct Member {
  std::string_view key;
  Cell value;
};
// It reorders the members.
void AppendObject(std::string& out, std::span<Member> members, Encoding encoding);

// Copies the cursor's next value with no white space, or else with an item on each line. False if
// the value is malformed.
bool AppendCompact(std::string& out, JsonCursor& cursor);
bool AppendPretty(std::string& out, JsonCursor& cursor);

// Ends an array or object in which each item was followed by a comma.
void CloseItems(std::string& out, char bracket);

// Throws if canonical text nests deeper than JSON may.
void CheckDepth(std::string_view json);

}  // namespace dremlin::functions::json

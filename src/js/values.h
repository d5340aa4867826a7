// SQL values to and from the values of a worker's messages.
#pragma once

#include "js/protocol.h"
#include "types/column_writer.h"

namespace dremlin::js {

// The three kinds of function differ in how JavaScript sees INT64 and BYTES.
enum class Encoding {
  kScalar,     // A decimal String, and a base64 String.
  kAggregate,  // A BigInt, and a Uint8Array.
  kLegacy,     // A Number, and a base64 String.
};

// Whether JavaScript has a form for the type and for all types in it.
bool IsSupported(const Type& type);

void Append(Values& values, Tag tag, double number = 0);
void AppendString(Values& values, std::string_view text, Tag tag = Tag::kString);
void AppendCell(Values& values, Cell cell, Encoding encoding);

// Takes a message's values in order. It trusts nothing in them.
class ValueReader {
 public:
  explicit ValueReader(const Values& values);

  bool done() const { return tokens_.empty(); }
  std::string_view TakeString();
  // Throws if the value cannot be coerced to the output's type.
  void Take(Output out, Encoding encoding);

 private:
  Token TakeToken();
  std::string_view TakeText(double units);
  bool SetInstant(Output out, double milliseconds);

  std::span<const Token> tokens_;
  std::string_view text_;
  bool is_ascii_;
};

}  // namespace dremlin::js

#include "functions/signature_text.h"

#include <fmt/ranges.h>

namespace dremlin::functions {
namespace {

// clang-format off
constexpr auto kSymbols = std::to_array<std::pair<std::string_view, std::string_view>>({
    {"$ADD", "+"}, {"$SUBTRACT", "-"}, {"$MULTIPLY", "*"}, {"$DIVIDE", "/"}, {"$NEGATE", "-"},
    {"$PLUS", "+"}, {"$BIT_AND", "&"}, {"$BIT_OR", "|"}, {"$BIT_XOR", "^"}, {"$BIT_NOT", "~"},
    {"$SHIFT_LEFT", "<<"}, {"$SHIFT_RIGHT", ">>"}, {"$CONCAT", "||"}, {"$EQUAL", "="},
    {"$NOT_EQUAL", "!="}, {"$LESS", "<"}, {"$LESS_OR_EQUAL", "<="}, {"$GREATER", ">"},
    {"$GREATER_OR_EQUAL", ">="}, {"$LIKE", "LIKE"}, {"$BETWEEN", "BETWEEN"}, {"$IN", "IN"},
    {"$IN_ARRAY", "IN UNNEST"}, {"$AND", "AND"}, {"$OR", "OR"}, {"$NOT", "NOT"},
    {"$IS_DISTINCT", "IS DISTINCT FROM"}, {"$IS_TRUE", "IS TRUE"}, {"$IS_FALSE", "IS FALSE"},
    {"$IS_UNKNOWN", "IS UNKNOWN"}, {"$JSON_SUBSCRIPT", "[]"}});
// clang-format on

std::string ParameterText(const Parameter& parameter) {
  const std::string text =
      (parameter.name.empty() ? "" : parameter.name + " => ") + TypeText(parameter);
  if (parameter.repeated) return fmt::format("[{}, ...]", text);
  return IsOptional(parameter) ? fmt::format("[{}]", text) : text;
}

}  // namespace

bool IsHidden(const Parameter& parameter) { return parameter.pattern > kZone; }

bool IsOptional(const Parameter& parameter) {
  return parameter.default_value || parameter.pattern >= kZone;
}

std::string_view OperatorSymbol(const Function& function) {
  for (const auto& [name, symbol] : kSymbols) {
    if (name == function.name()) return symbol;
  }
  return "";
}

std::string DisplayName(const Function& function) {
  if (function.name() == "$COUNT_STAR") return "COUNT(*)";
  if (function.name().starts_with("$EXTRACT")) return "EXTRACT";
  const std::string_view symbol = OperatorSymbol(function);
  return symbol.empty() ? function.name() : std::string(symbol);
}

std::string TypeText(const Parameter& parameter) {
  switch (parameter.pattern) {
    case kConcrete:
      return parameter.enum_name.empty() ? parameter.type.ToString() : parameter.enum_name;
    case kT1:
      return "T1";
    case kT2:
      return "T2";
    case kArrayOfT1:
      return "ARRAY<T1>";
    case kRangeOfT1:
      return "RANGE<T1>";
    case kAnyType:
      return "ANY";
    case kAnyArray:
      return "ARRAY";
    case kDatePartWord:
      return "DATE_TIME_PART";
    case kIntervalWords:
      return "INTERVAL INT64 DATE_TIME_PART";
    default:
      return "STRING";
  }
}

std::string SignatureText(const Signature& signature) {
  std::vector<std::string> parts;
  for (const Parameter& parameter : signature.parameters) {
    if (!IsHidden(parameter)) parts.push_back(ParameterText(parameter));
  }
  const std::string_view symbol = OperatorSymbol(*signature.function);
  if (symbol.empty() || parts.size() > 2) {
    return fmt::format("{}({})", DisplayName(*signature.function), fmt::join(parts, ", "));
  }
  if (parts.size() == 2) return fmt::format("{} {} {}", parts[0], symbol, parts[1]);
  return symbol.starts_with("IS") ? fmt::format("{} {}", parts[0], symbol)
                                  : fmt::format("{} {}", symbol, parts[0]);
}

}  // namespace dremlin::functions

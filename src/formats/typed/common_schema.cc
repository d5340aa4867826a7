#include "formats/typed/common_schema.h"

#include "formats/typed/typed_file.h"

namespace dremlin::formats {
namespace {

Error Disagreement(const Field& own, const Field& common) {
  return error::Invalid(
      "Field {} is {} in this file and {} in another. Give a schema to say which is meant.",
      own.name, own.type(), common.type());
}

// Each holds the values of those before it, FLOAT64 as nearly as it can.
std::optional<std::ptrdiff_t> WidthOfNumber(TypeKind kind) {
  constexpr std::array kNumbers = {kInt64, kNumeric, kBigNumeric, kFloat64};
  const auto* found = std::ranges::find(kNumbers, kind);
  return found != kNumbers.end() ? std::optional(found - kNumbers.begin()) : std::nullopt;
}

bool IsText(const Field& field) { return field.kind == kString || field.kind == kBytes; }

void Widen(Field& common, const Field& other) {
  const auto width = WidthOfNumber(common.kind);
  const auto other_width = WidthOfNumber(other.kind);
  if (IsUntyped(other) && (other.mode != Mode::kRepeated || !IsUntyped(common))) return;
  if (IsUntyped(common)) {
    common = other;
  } else if (width && other_width) {
    if (*other_width > *width) common.kind = other.kind;
  } else if (common.kind == kStruct && other.kind == kStruct) {
    formats::Widen(common.fields, other.fields);
  } else if (IsText(common) != IsText(other)) {
    throw Disagreement(other, common);
  }
}

}  // namespace

void Widen(Schema& common, const Schema& other) {
  for (const Field& field : other) {
    const std::optional<size_t> place = FindField(common, field.name);
    place ? Widen(common[*place], field) : common.push_back(field);
  }
  for (Field& field : common) {
    if (field.mode == Mode::kRequired) field.mode = Mode::kNullable;
  }
}

void SettleUntyped(Schema& schema) {
  for (Field& field : schema) {
    if (IsUntyped(field)) field = {.name = field.name, .kind = kInt64, .mode = field.mode};
    SettleUntyped(field.fields);
  }
}

void RefuseTextAsOtherType(const Schema& own, const Schema& common) {
  for (const Field& field : own) {
    const std::optional<size_t> place = FindField(common, field.name);
    if (!place || IsUntyped(field)) continue;
    const Field& target = common[*place];
    if (field.kind == kString && WidthOfNumber(target.kind)) throw Disagreement(field, target);
    RefuseTextAsOtherType(field.fields, target.fields);
  }
}

}  // namespace dremlin::formats

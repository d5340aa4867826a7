#include "engine/duckdb/storage/conversion.h"

#include "base/error.h"
#include "types/decimal.h"

namespace dremlin::storage {
namespace {

bool Fits(const Field& from, const Field& to) {
  if ((from.mode == Mode::kRepeated) != (to.mode == Mode::kRepeated)) return false;
  if (from.kind == to.kind) return from.kind != kRange || from.range_element == to.range_element;
  return Type(from.kind).is_number() && Type(to.kind).is_number() && from.kind < to.kind;
}

void WriteAbsent(Output out) { out.type().is(kArray) ? out.BeginArray() : out.SetNull(); }

double AsFloat64(Cell number) {
  if (number.type().is(kInt64)) return static_cast<double>(number.As<int64_t>());
  return number.type().is(kNumeric) ? decimal::ToFloat64(number.As<Numeric>())
                                    : decimal::ToFloat64(number.As<BigNumeric>());
}

Numeric AsNumeric(Cell number) {
  return number.type().is(kInt64) ? decimal::FromInt64<Numeric>(number.As<int64_t>())
                                  : number.As<Numeric>();
}

}  // namespace

Conversion::Conversion(const Field& from, const Field& to) : to_(to) {
  if (!Fits(from, to)) {
    throw error::InvalidQuery("Cannot read field '{}' of type {} as {}", from.name, from.type(),
                              to.type());
  }
  changes_values_ = from.kind != to.kind || from.fields.size() != to.fields.size() ||
                    (to.precision && (from.precision != to.precision || from.scale != to.scale));
  for (const Field& field : to.fields) {
    const std::optional<size_t> index = FindField(from.fields, field.name);
    changes_values_ |= index != parts_.size() || field.mode == Mode::kRepeated;
    parts_.push_back(index ? std::optional(Part{*index, conversions_.size()}) : std::nullopt);
    if (index)
      changes_values_ |= conversions_.emplace_back(from.fields[*index], field).changes_values_;
  }
}

void Conversion::Write(Cell value, Output out) const {
  if (value.is_null()) return WriteAbsent(out);
  if (to_.mode != Mode::kRepeated) return WriteSingle(value, out);
  out.BeginArray();
  for (size_t i = 0; i < value.size(); ++i) WriteSingle(value[i], out.AppendElement());
}

void Conversion::WriteSingle(Cell value, Output out) const {
  if (value.is_null() || !changes_values_) {
    out.Set(value);
  } else if (to_.kind == kStruct) {
    for (size_t i = 0; i < parts_.size(); ++i) {
      const std::optional<Part>& part = parts_[i];
      part ? conversions_[part->conversion].Write(value[part->from_index], out.field(i))
           : WriteAbsent(out.field(i));
    }
  } else if (to_.kind == kFloat64) {
    out.Set(AsFloat64(value));
  } else if (to_.kind == kNumeric) {
    WriteDecimal(AsNumeric(value), out);
  } else {
    WriteDecimal(value.type().is(kBigNumeric) ? value.As<BigNumeric>()
                                              : decimal::ToBigNumeric(AsNumeric(value)),
                 out);
  }
}

template <typename Decimal>
void Conversion::WriteDecimal(Decimal number, Output out) const {
  if (!to_.precision) return out.Set(number);
  const auto rounding = to_.rounding_mode == RoundingMode::kHalfEven
                            ? decimal::Rounding::kHalfEven
                            : decimal::Rounding::kHalfAwayFromZero;
  out.Set(decimal::Fit(number, *to_.precision, to_.scale.value_or(0), rounding).OrThrow());
}

}  // namespace dremlin::storage

#include "formats/typed/conversion.h"

#include "formats/column_names.h"
#include "formats/format_reader.h"
#include "formats/typed/typed_file.h"
#include "types/value_text.h"

namespace dremlin::formats {
namespace {

bool IsInstant(TypeKind kind) { return kind == kTimestamp || kind == kDatetime; }

bool IsRecordOfBounds(const Field& record, TypeKind element) {
  const auto is_bound = [&](const Field& bound, std::string_view name) {
    return bound.name == name && bound.mode != Mode::kRepeated &&
           (bound.kind == element || bound.kind == kString);
  };
  return record.fields.size() == 2 && is_bound(record.fields[0], "start") &&
         is_bound(record.fields[1], "end");
}

bool IsConvertible(const Field& from, const Field& to) {
  if ((from.mode == Mode::kRepeated) != (to.mode == Mode::kRepeated)) return false;
  if (from.kind == to.kind) return from.kind != kRange || from.range_element == to.range_element;
  switch (from.kind) {
    case kInt64:
      return Type(to.kind).is_number();
    case kNumeric:
    case kBigNumeric:
      return (Type(to.kind).is_number() && to.kind != kInt64) || to.kind == kString;
    case kString:
      return to.kind != kStruct;
    case kBytes:
      return to.kind == kString || to.kind == kJson || to.kind == kGeography;
    case kJson:
    case kGeography:
      return to.kind == kString;
    case kStruct:
      return to.kind == kRange && IsRecordOfBounds(from, to.range_element);
    default:
      return IsInstant(from.kind) && IsInstant(to.kind);
  }
}

// A record is the two bounds of a range.
std::string TextOf(Cell cell) {
  if (cell.type().is(kStruct)) return fmt::format("[{}, {})", TextOf(cell[0]), TextOf(cell[1]));
  std::string text;
  AppendPrintable(text, cell);
  return text;
}

std::string_view AdviceOnMismatch(const Field& from, const Field& to, Format format) {
  if (format == Format::kParquet && from.kind == kStruct && to.mode == Mode::kRepeated) {
    return FindField(from.fields, "key_value") ? " Set parquetOptions.mapTargetType."
                                               : " Set parquetOptions.enableListInference.";
  }
  const bool is_time = to.kind == kDate || to.kind == kTime || IsInstant(to.kind);
  return format == Format::kAvro && from.kind == kInt64 && is_time ? " Set useAvroLogicalTypes."
                                                                   : "";
}

}  // namespace

Conversion::Conversion(const Field& from, const Field& to, const ReadOptions& options) : to_(to) {
  if (IsUntyped(from) && (from.mode != Mode::kRepeated || to.mode == Mode::kRepeated)) return;
  if (!IsConvertible(from, to)) {
    throw error::Invalid("Field {} is {} in the file, which does not match the type {}.{}", to.name,
                         from.type(), to.type(), AdviceOnMismatch(from, to, options.format));
  }
  is_identity_ = from.kind == to.kind && !to.max_length && !to.precision &&
                 (to.mode != Mode::kRequired || from.mode == Mode::kRequired);
  if (to.kind != kStruct) {
    parser_.emplace(to, ReadOptions{.format = options.format});
    return;
  }
  sources_ = MatchFields(from.fields, to.fields, options);
  is_identity_ &= from.fields.size() == to.fields.size();
  for (size_t i = 0; i < sources_.size(); ++i) {
    children_.push_back(
        sources_[i] ? std::make_unique<Conversion>(from.fields[*sources_[i]], to.fields[i], options)
                    : nullptr);
    is_identity_ &= sources_[i] == i && children_[i]->is_identity();
  }
}

std::vector<std::optional<size_t>> Conversion::MatchFields(const Schema& from, const Schema& to,
                                                           const ReadOptions& options) {
  std::vector<std::optional<size_t>> sources(to.size());
  for (size_t i = 0; i < from.size(); ++i) {
    const bool is_in_place = i < to.size() && to[i].name == from[i].name;
    if (const auto target = is_in_place ? i : FindNamedField(to, from[i].name, options)) {
      sources[*target] = i;
    } else if (options.lenient && !options.ignore_unknown_values) {
      throw error::Invalid("No such field: {}. Set ignoreUnknownValues to leave it out.",
                           from[i].name);
    }
  }
  for (size_t i = 0; i < to.size(); ++i) {
    if (!sources[i] && to[i].mode == Mode::kRequired) {
      throw error::Invalid("Missing required field: {}.", to[i].name);
    }
  }
  return sources;
}

void Conversion::Convert(Cell cell, ColumnWriter& column, size_t row) const {
  if (is_identity_) {
    column.Copy(row, cell);
  } else if (cell.is_null()) {
    if (to_.mode == Mode::kRequired) {
      throw error::Invalid("Required field {} cannot be null.", to_.name);
    }
    SetMissing(column, row);
  } else if (to_.mode == Mode::kRepeated) {
    column.BeginArray(row);
    const size_t first = column.AppendElements(row, cell.size());
    for (size_t i = 0; i < cell.size(); ++i) ConvertValue(cell[i], column.child(0), first + i);
  } else {
    ConvertValue(cell, column, row);
  }
}

void Conversion::ConvertValue(Cell cell, ColumnWriter& column, size_t row) const {
  if (to_.kind != kStruct) {
    ConvertScalar(cell, column, row);
    return;
  }
  for (size_t i = 0; i < children_.size(); ++i) {
    if (children_[i] != nullptr) {
      children_[i]->Convert(cell[*sources_[i]], column.child(i), row);
    } else {
      SetMissing(column.child(i), row);
    }
  }
}

void Conversion::ConvertScalar(Cell cell, ColumnWriter& column, size_t row) const {
  const TypeKind from = cell.type().kind();
  if (from == to_.kind && !to_.max_length && !to_.precision) {
    column.Copy(row, cell);
  } else if (from == kTimestamp) {
    column.Set(row, Datetime{cell.As<Timestamp>().micros});
  } else if (from == kDatetime) {
    column.Set(row, Timestamp{cell.As<Datetime>().micros});
  } else if (from == kInt64 && to_.kind == kFloat64) {
    column.Set(row, static_cast<double>(cell.As<int64_t>()));
  } else if (from == kBytes || (from == kString && to_.kind == kBytes)) {
    const auto bytes = cell.As<std::string_view>();
    if (!parser_->ParseBytes(bytes, column, row)) {
      throw error::Invalid("The bytes {} do not fit field {}", Shown(bytes), to_.name);
    }
  } else {
    const std::string text = TextOf(cell);
    if (!parser_->Parse(text, column, row)) {
      throw Error(Reason::kInvalid, parser_->Refusal(text));
    }
  }
}

}  // namespace dremlin::formats

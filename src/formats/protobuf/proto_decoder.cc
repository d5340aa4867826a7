#include "formats/protobuf/proto_decoder.h"

#include "formats/format_reader.h"
#include "formats/protobuf/scalar_decoder.h"
#include "formats/text/exported_text.h"

namespace dremlin::formats {
namespace {

using protobuf::WireType;

// Reads one message type into the fields of a table or a STRUCT, or into the bounds of a RANGE.
class MessageDecoder {
 public:
  // The paths of fields that have no column are added to `extra`.
  MessageDecoder(const ProtoMessage& message, const Schema& schema, const std::string& prefix,
                 std::vector<std::string>& extra)
      : has_(schema.size()), is_given_(schema.size()) {
    for (const ProtoField& from : message.fields) {
      const std::string path = prefix + from.column;
      const std::optional<size_t> column = FindField(schema, from.column);
      if (!column) {
        extra.push_back(path);
        continue;
      }
      if (has_[*column] || !by_number_.emplace(from.number, members_.size()).second) {
        throw error::Invalid("Invalid proto schema: field {} repeats a name or a number", path);
      }
      has_[*column] = true;
      members_.push_back(Bind(from, schema[*column], path, extra));
      members_.back().column = *column;
    }
  }

  bool Has(size_t column) const { return has_[column]; }

  // `column_at` gives the writer of a column. Returns which columns got a value.
  const std::vector<bool>& Read(std::string_view bytes, size_t row, auto column_at) {
    std::fill(is_given_.begin(), is_given_.end(), false);
    while (!bytes.empty()) {
      const std::optional<protobuf::Field> value = protobuf::TakeField(bytes);
      if (!value) throw MalformedProto();
      const auto found = by_number_.find(value->tag);
      if (found == by_number_.end()) continue;
      Member& member = members_[found->second];
      ReadField(member, *value, column_at(member.column), row);
    }
    for (const Member& member : members_) {
      if (is_given_[member.column] && member.merges()) {
        ReadValue(member, {.wire_type = member.wire_type, .bytes = member.parts},
                  column_at(member.column), row);
      }
      if (is_given_[member.column] || !member.from->default_text || !member.scalar ||
          member.from->is_repeated) {
        continue;
      }
      member.scalar->StoreDefault(*member.from->default_text, column_at(member.column), row);
      is_given_[member.column] = true;
    }
    return is_given_;
  }

 private:
  // It has a scalar or a record.
  struct Member {
    const ProtoField* from = nullptr;
    const Field* to = nullptr;
    WireType wire_type = WireType::kVarint;
    size_t column = 0;
    std::unique_ptr<ScalarDecoder> scalar;
    std::unique_ptr<MessageDecoder> record;
    std::string parts;  // The occurrences in this row, if they merge.

    // A single message that comes several times is read as one, joined from them all.
    bool merges() const { return from->message != nullptr && !from->is_repeated; }
  };

  static Member Bind(const ProtoField& from, const Field& to, const std::string& path,
                     std::vector<std::string>& extra);
  void ReadField(Member& member, const protobuf::Field& value, ColumnWriter& column, size_t row);
  static void ReadValue(const Member& member, const protobuf::Field& value, ColumnWriter& column,
                        size_t row);
  static void ReadStruct(const Member& member, std::string_view bytes, ColumnWriter& column,
                         size_t row);
  template <typename Bound>
  static void ReadRange(const Member& member, std::string_view bytes, ColumnWriter& column,
                        size_t row);

  std::vector<Member> members_;
  std::unordered_map<uint64_t, size_t> by_number_;
  std::vector<bool> has_;
  std::vector<bool> is_given_;
};

const Schema& BoundFields(TypeKind element) {
  static const std::map<TypeKind, Schema> bounds = {
      {kDate, BoundsOf({.range_element = kDate})},
      {kDatetime, BoundsOf({.range_element = kDatetime})},
      {kTimestamp, BoundsOf({.range_element = kTimestamp})}};
  return bounds.at(element);
}

MessageDecoder::Member MessageDecoder::Bind(const ProtoField& from, const Field& to,
                                            const std::string& path,
                                            std::vector<std::string>& extra) {
  const bool is_record = to.kind == kStruct || to.kind == kRange;
  if (from.is_repeated != (to.mode == Mode::kRepeated) || (is_record && from.message == nullptr)) {
    throw ProtoTypeMismatch(from, to, path);
  }
  Member member{&from, &to, WireTypeOf(from.type)};
  if (is_record) {
    member.record = std::make_unique<MessageDecoder>(
        *from.message, to.kind == kRange ? BoundFields(to.range_element) : to.fields, path + '.',
        extra);
  } else {
    member.scalar = std::make_unique<ScalarDecoder>(from, to, path);
  }
  return member;
}

void MessageDecoder::ReadField(Member& member, const protobuf::Field& value, ColumnWriter& column,
                               size_t row) {
  const bool was_given = is_given_[member.column];
  is_given_[member.column] = true;
  if (!member.from->is_repeated) {
    if (value.wire_type != member.wire_type) throw MalformedProto();
    if (member.merges()) {
      if (!was_given) member.parts.clear();
      // A field must not run on from one part into the next.
      if (was_given && !protobuf::Message::Parse(value.bytes)) throw MalformedProto();
      member.parts += value.bytes;
      return;
    }
    if (was_given) column.Reset(row);
    return ReadValue(member, value, column, row);
  }
  if (!was_given) column.BeginArray(row);
  if (value.wire_type == member.wire_type) {
    return ReadValue(member, value, column.child(0), column.AppendElements(row));
  }
  if (value.wire_type != WireType::kLengthDelimited) throw MalformedProto();
  for (std::string_view packed = value.bytes; !packed.empty();) {
    const std::optional<protobuf::Field> element = protobuf::TakeValue(member.wire_type, packed);
    if (!element) throw MalformedProto();
    ReadValue(member, *element, column.child(0), column.AppendElements(row));
  }
}

void MessageDecoder::ReadValue(const Member& member, const protobuf::Field& value,
                               ColumnWriter& column, size_t row) {
  if (member.scalar) return member.scalar->Store(value, column, row);
  if (member.to->kind == kStruct) return ReadStruct(member, value.bytes, column, row);
  if (member.to->range_element == kDate) return ReadRange<Date>(member, value.bytes, column, row);
  // A DATETIME is stored as a TIMESTAMP is.
  ReadRange<Timestamp>(member, value.bytes, column, row);
}

void MessageDecoder::ReadStruct(const Member& member, std::string_view bytes, ColumnWriter& column,
                                size_t row) {
  const std::vector<bool>& is_given =
      member.record->Read(bytes, row, [&](size_t i) -> ColumnWriter& { return column.child(i); });
  for (size_t i = 0; i < is_given.size(); ++i) {
    if (is_given[i]) continue;
    const Field& field = member.to->fields[i];
    if (field.mode == Mode::kRequired) {
      throw error::Invalid("Missing required field: {}.{}.", member.to->name, field.name);
    }
    SetMissing(column.child(i), row);
  }
}

template <typename Bound>
void MessageDecoder::ReadRange(const Member& member, std::string_view bytes, ColumnWriter& column,
                               size_t row) {
  const std::array<Type, 2> types = {member.to->range_element, member.to->range_element};
  Batch bounds(types, 1);
  const std::vector<bool>& is_given =
      member.record->Read(bytes, 0, [&](size_t i) -> ColumnWriter& { return bounds.writer(i); });
  bounds.Finish(1);
  Range<Bound> range;
  if (is_given[0]) range.start = bounds.At(0, 0).As<Bound>();
  if (is_given[1]) range.end = bounds.At(0, 1).As<Bound>();
  if (range.start && range.end && *range.start >= *range.end) {
    throw error::Invalid("The range of field {} must start before it ends.", member.to->name);
  }
  column.Set(row, range);
}

class ProtoDecoder final : public RowDecoder {
 public:
  ProtoDecoder(std::string_view descriptor, Schema table)
      : descriptor_(descriptor),
        table_(std::move(table)),
        decoder_(descriptor_.root(), table_, "", extra_) {
    if (!extra_.empty()) throw ExtraFields(extra_);
  }

  bool Has(size_t column) const override { return decoder_.Has(column); }

  size_t Open(std::span<const std::string_view> blocks) override {
    rows_ = blocks;
    return rows_.size();
  }

  const std::vector<bool>& Read(size_t row, std::span<ColumnWriter* const> columns) override {
    return decoder_.Read(rows_[row], row, [&](size_t i) -> ColumnWriter& { return *columns[i]; });
  }

 private:
  ProtoDescriptor descriptor_;
  Schema table_;
  std::vector<std::string> extra_;
  MessageDecoder decoder_;
  std::span<const std::string_view> rows_;
};

}  // namespace

std::unique_ptr<RowDecoder> NewProtoDecoder(std::string_view descriptor, const Schema& table) {
  return std::make_unique<ProtoDecoder>(descriptor, table);
}

}  // namespace dremlin::formats

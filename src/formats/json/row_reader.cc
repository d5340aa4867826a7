#include "formats/json/row_reader.h"

#include "base/ascii.h"
#include "formats/cells/typed_number.h"
#include "formats/column_names.h"
#include "formats/format_reader.h"
#include "formats/text/unicode.h"
#include "types/json_cursor.h"

namespace dremlin::formats {
namespace {

// A field, or the row itself, and what has been learnt of the keys that stand for its fields.
struct Node {
  Field field;
  std::string path;
  std::optional<CellParser> parser;
  std::vector<Node> children;
  std::map<std::string, std::optional<size_t>, std::less<>> keys;
  std::string last_key;
  bool is_unwanted_text = false;
  uint64_t visit = 0;    // The number of the latest object of this record.
  uint64_t seen_in = 0;  // The number of the parent's latest object that had this key.
};

Node MakeNode(const Field& field, const std::string& path, const ReadOptions& options,
              const Spellings& spellings) {
  Node node{.field = field, .path = path, .last_key = field.name};
  if (field.kind != kStruct) {
    const auto spelling = spellings.find(ToLower(path));
    Field named = field;
    named.name = path;
    node.parser.emplace(named, options,
                        spelling == spellings.end() ? Spelling() : spelling->second);
  }
  for (const Field& child : field.fields) {
    node.children.push_back(
        MakeNode(child, path.empty() ? child.name : path + '.' + child.name, options, spellings));
  }
  return node;
}

}  // namespace

class JsonRowReader::Reader {
 public:
  Reader(const Schema& schema, const ReadOptions& options, const Spellings& spellings,
         bool is_insert_all)
      : options_(options),
        is_insert_all_(is_insert_all),
        root_(MakeNode({.kind = kStruct, .fields = schema}, "", options, spellings)) {}

  std::optional<Error> Read(std::string_view object, std::span<ColumnWriter* const> columns,
                            size_t row) {
    error_.reset();
    JsonCursor in(object, options_.lenient ? JsonSyntax::kLenient : JsonSyntax::kStrict);
    if (in.Peek() != '{') {
      return error::Invalid("Each line must be one JSON object, but this one is {}.{}",
                            Shown(object),
                            in.Peek() == '[' ? " `dremlin load` also reads a JSON array." : "");
    }
    const auto column = [&](size_t index) -> ColumnWriter& { return *columns[index]; };
    if (ReadRecord(in, root_, column, row) && in.AtEnd()) return std::nullopt;
    for (ColumnWriter* writer : columns) writer->Reset(row);
    return error_ ? error_ : Malformed(object, in);
  }

  void MarkUnwanted(size_t column) {
    Node& node = root_.children[column];
    node.is_unwanted_text = node.parser && node.parser->takes_any_text();
  }

  bool HadKey(size_t column) const { return root_.children[column].seen_in == root_.visit; }

 private:
  Error Malformed(std::string_view object, JsonCursor& in) const {
    if (in.too_deep()) return error::Invalid("JSON parsing error: the value nests too deeply.");
    if (in.AtEnd()) {
      return error::Invalid("JSON parsing error: the object {} is not closed.{}", Shown(object),
                            options_.lenient ? "" : " Each must be on one line.");
    }
    const char next = in.Peek();
    return error::Invalid("JSON parsing error: unexpected {} in {}.{}", Shown({&next, 1}),
                          Shown(object),
                          next == 'N' || next == 'I' ? " NaN and Infinity need quotes." : "");
  }

  // The message has a place for the field's path.
  [[gnu::cold]] bool Refuse(std::string_view path, fmt::format_string<std::string_view&> message) {
    error_.emplace(Reason::kInvalid, fmt::format(message, path), std::string(path));
    return false;
  }

  [[gnu::cold]] bool RefuseValue(const Node& node, std::string_view text) {
    error_.emplace(Reason::kInvalid, node.parser->Refusal(text), node.path);
    return false;
  }

  template <typename ColumnAt>
  bool ReadRecord(JsonCursor& in, Node& record, ColumnAt column, size_t row) {
    ++record.visit;
    size_t expected = 0;
    size_t keys = 0;
    const bool good = in.ForEachMember([&](std::string_view key) {
      const auto index = FindChild(record, key, expected);
      if (!index) return SkipUnknown(in, record, key);
      Node& child = record.children[*index];
      if (std::exchange(child.seen_in, record.visit) == record.visit) {
        return Refuse(child.path, "Multiple definitions of field: {}.");
      }
      expected = *index + 1;
      ++keys;
      return ReadField(in, child, column(*index), row);
    });
    for (size_t i = 0; good && keys < record.children.size() && i < record.children.size(); ++i) {
      const Node& child = record.children[i];
      if (child.seen_in == record.visit) continue;
      const bool has_default =
          is_insert_all_ && &record == &root_ && !child.field.default_expression.empty();
      if (child.field.mode == Mode::kRequired && !has_default) {
        return Refuse(child.path, "Missing required field: {}.");
      }
      SetMissing(column(i), row);
    }
    return good;
  }

  // Keys mostly come in the same order and spelling in every row.
  std::optional<size_t> FindChild(Node& record, std::string_view key, size_t expected) const {
    constexpr size_t kMaxKnownKeys = 20'000;
    if (expected < record.children.size() && record.children[expected].last_key == key) {
      return expected;
    }
    if (const auto known = record.keys.find(key); known != record.keys.end()) return known->second;
    const auto index = FindNamedField(record.field.fields, key, options_);
    if (index) record.children[*index].last_key = key;
    if (record.keys.size() < kMaxKnownKeys) record.keys.emplace(key, index);
    return index;
  }

  bool SkipUnknown(JsonCursor& in, const Node& record, std::string_view key) {
    if (options_.ignore_unknown_values) return in.ReadValue().has_value();
    const std::string path =
        fmt::format("{}{}{}", record.path, record.path.empty() ? "" : ".", key);
    if (is_insert_all_) return Refuse(path, "no such field: {}.");
    return Refuse(path, "No such field: {}. Set ignoreUnknownValues to leave it out.");
  }

  bool ReadField(JsonCursor& in, Node& node, ColumnWriter& column, size_t row) {
    if (in.Peek() == 'n') return in.ReadWord() && SetNull(node, column, row);
    if (node.field.mode != Mode::kRepeated) return ReadValue(in, node, column, row);
    if (in.Peek() != '[') {
      return Refuse(node.path,
                    "Repeated field must be imported as a JSON array. "
                    "Field: {}.");
    }
    column.BeginArray(row);
    return in.ForEachElement([&] {
      if (in.Peek() == 'n' && node.field.kind != kJson) return RefuseNullElement(node);
      const size_t element = column.AppendElements(row);
      if (ReadValue(in, node, column.child(0), element)) return true;
      // The element stays in the column, so it must not be left unwritten.
      column.child(0).SetNull(element);
      return false;
    });
  }

  bool RefuseNullElement(const Node& node) {
    return Refuse(node.path, "An array cannot hold null. Field: {}.");
  }

  bool SetNull(const Node& node, ColumnWriter& column, size_t row) {
    if (node.field.mode == Mode::kRequired) {
      return Refuse(node.path, "Required field {} cannot be null.");
    }
    SetMissing(column, row);
    return true;
  }

  bool ReadValue(JsonCursor& in, Node& node, ColumnWriter& column, size_t row) {
    const char first = in.Peek();
    const TypeKind kind = node.field.kind;
    if (kind == kJson && !(is_insert_all_ && first == '"')) {
      return Parse(in.ReadValue(), node, column, row);
    }
    if (first == '[') {
      return Refuse(node.path, "Array specified for non-repeated field: {}.");
    }
    if (kind == kStruct) {
      if (first != '{') {
        return Refuse(node.path, "This field: {} is a record, and needs a JSON object.");
      }
      return ReadRecord(in, node, ChildrenOf{&column}, row);
    }
    if (first == '{') {
      if (kind == kRange) return Parse(ReadRange(in), node, column, row);
      if (kind == kGeography && options_.lenient) return Parse(in.ReadValue(), node, column, row);
      return Refuse(node.path, "This field: {} is not a record.");
    }
    if (in.AtString()) {
      const auto text = in.ReadString(buffer_);
      return text && (node.is_unwanted_text || Parse(text, node, column, row));
    }
    const auto word = in.ReadWord();
    if (word && IsJsonNumber(*word)) {
      return node.parser->ParseNumber(*word, column, row) || RefuseValue(node, *word);
    }
    return Parse(word, node, column, row);
  }

  bool Parse(const std::optional<std::string_view>& text, const Node& node, ColumnWriter& column,
             size_t row) {
    if (!text) return false;
    if (node.parser->Parse(*text, column, row)) return true;
    const std::string_view trimmed = TrimBlanks(*text);
    if (options_.lenient && node.field.kind != kString && node.field.mode != Mode::kRepeated &&
        (trimmed.empty() || IsWordForNoValue(trimmed))) {
      return SetNull(node, column, row);
    }
    return RefuseValue(node, *text);
  }

  // {"start": A, "end": B} as the text [A, B).
  std::optional<std::string_view> ReadRange(JsonCursor& in) {
    std::array<std::string, 2> bounds = {"UNBOUNDED", "UNBOUNDED"};
    const bool good = in.ForEachMember([&](std::string_view key) {
      const bool is_end = EqualsIgnoreCase(key, "end");
      if (!is_end && !EqualsIgnoreCase(key, "start")) return false;
      const auto bound = in.AtString() ? in.ReadString(buffer_) : in.ReadWord();
      if (bound) bounds.at(is_end ? 1 : 0) = *bound;
      return bound.has_value();
    });
    buffer_ = fmt::format("[{}, {})", bounds[0], bounds[1]);
    return good ? std::optional<std::string_view>(buffer_) : std::nullopt;
  }

  struct ChildrenOf {
    ColumnWriter* record;
    ColumnWriter& operator()(size_t index) const { return record->child(index); }
  };

  ReadOptions options_;
  bool is_insert_all_;
  Node root_;
  std::string buffer_;
  std::optional<Error> error_;
};

JsonRowReader::JsonRowReader(const Schema& schema, bool ignore_unknown_values)
    : reader_(std::make_unique<Reader>(
          schema,
          ReadOptions{.format = Format::kJson, .ignore_unknown_values = ignore_unknown_values},
          Spellings(), true)) {}

JsonRowReader::JsonRowReader(const Schema& schema, const ReadOptions& options,
                             const Spellings& spellings)
    : reader_(std::make_unique<Reader>(schema, options, spellings, false)) {}

JsonRowReader::~JsonRowReader() = default;

std::optional<Error> JsonRowReader::Read(std::string_view object,
                                         std::span<ColumnWriter* const> columns, size_t row) {
  return reader_->Read(object, columns, row);
}

void JsonRowReader::MarkUnwanted(size_t column) { reader_->MarkUnwanted(column); }

bool JsonRowReader::HadKey(size_t column) const { return reader_->HadKey(column); }

}  // namespace dremlin::formats

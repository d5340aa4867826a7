#include "formats/arrow/module/columns.h"

#include <arrow/extension_type.h>
#include <arrow/type.h>
#include <arrow/type_traits.h>
#include <parquet/schema.h>

#include "base/limits.h"
#include "formats/typed/typed_file.h"

namespace dremlin::formats {
namespace {

using parquet::schema::GroupNode;
using parquet::schema::Node;

const Node* ChildOf(const Node* node, int index) {
  if (node == nullptr || !node->is_group()) return nullptr;
  const auto& group = static_cast<const GroupNode&>(*node);
  return index < group.field_count() ? group.field(index).get() : nullptr;
}

// Whether the repeated group of a list holds the element, rather than being it as in old files.
bool HoldsElement(const Node& repeated) {
  return ChildOf(&repeated, 0) != nullptr && ChildOf(&repeated, 1) == nullptr &&
         repeated.name() != "array" && !repeated.name().ends_with("_tuple");
}

Field RecordOf(std::string name, Mode mode, Field only) {
  return {.name = std::move(name), .kind = kStruct, .mode = mode, .fields = {std::move(only)}};
}

const Field* Find(const Schema& fields, std::string_view name) {
  const auto index = FindField(fields, name);
  return index ? &fields[*index] : nullptr;
}

// One column of the file. `wanted` is the table's field for it, if the load has a schema.
struct Source {
  std::string name;
  const arrow::DataType* type = nullptr;
  const Node* node = nullptr;
  const Field* wanted = nullptr;
  bool is_element = false;  // If so, a repeated node stands for one of its values.
  int depth = 0;
};

class Describer {
 public:
  explicit Describer(const ReadRequest& request) : request_(request), options_(request.options) {}

  ArrowColumn Describe(Source source) const {
    if (source.depth > 2 * limits::kMaxRecordDepth) {
      throw error::Invalid("Field {} nests too deeply", source.name);
    }
    const arrow::DataType& type = *source.type;
    switch (type.id()) {
      case arrow::Type::DICTIONARY:
        source.type = static_cast<const arrow::DictionaryType&>(type).value_type().get();
        return Describe(source);
      case arrow::Type::EXTENSION:
        source.type = static_cast<const arrow::ExtensionType&>(type).storage_type().get();
        return Describe(source);
      case arrow::Type::NA:
        return {.field = UntypedField(source.name)};
      case arrow::Type::STRUCT:
        return Struct(source);
      case arrow::Type::LIST:
      case arrow::Type::LARGE_LIST:
      case arrow::Type::FIXED_SIZE_LIST:
      case arrow::Type::MAP:
        return List(source);
      default:
        return {.field = {.name = source.name, .kind = ScalarKind(source), .mode = ModeOf(source)}};
    }
  }

 private:
  static Mode ModeOf(const Source& source) {
    return source.node != nullptr && source.node->is_required() ? Mode::kRequired : Mode::kNullable;
  }

  ArrowColumn Struct(const Source& source) const {
    ArrowColumn column{.field = {.name = source.name, .kind = kStruct, .mode = ModeOf(source)}};
    for (int i = 0; i < source.type->num_fields(); ++i) {
      const arrow::Field& member = *source.type->field(i);
      column.children.push_back(
          Describe({.name = member.name(),
                    .type = member.type().get(),
                    .node = ChildOf(source.node, i),
                    .wanted = source.wanted == nullptr ? nullptr
                                                       : Find(source.wanted->fields, member.name()),
                    .depth = source.depth + 1}));
      column.field.fields.push_back(column.children.back().field);
    }
    return column;
  }

  // A list in a list is the only field of a record.
  static const Field* WantedElement(const Source& list) {
    const bool is_nested = arrow::is_list_like(list.type->field(0)->type()->id());
    return is_nested && list.wanted != nullptr ? Find(list.wanted->fields, "element") : list.wanted;
  }

  ArrowColumn List(const Source& source) const {
    const bool is_map = source.type->id() == arrow::Type::MAP;
    const bool is_bare =
        source.node == nullptr || (source.node->is_repeated() && !source.is_element);
    const Node* repeated = is_bare ? source.node : ChildOf(source.node, 0);
    const bool holds_element =
        !is_bare && !is_map && repeated != nullptr && HoldsElement(*repeated);
    const Node* element_node = holds_element ? ChildOf(repeated, 0) : repeated;

    ArrowColumn column;
    column.wraps_list = !is_bare && repeated != nullptr &&
                        !(is_map ? options_.maps_as_arrays : options_.enable_list_inference);
    column.children.push_back(
        Describe({.name = column.wraps_list ? element_node->name() : source.name,
                  .type = source.type->field(0)->type().get(),
                  .node = element_node,
                  .wanted = column.wraps_list ? nullptr : WantedElement(source),
                  .is_element = !holds_element,
                  .depth = source.depth + 1}));
    Field element = column.children[0].field;
    // BigQuery has no array of arrays.
    const bool is_nested = element.mode == Mode::kRepeated;
    column.wraps_element = is_nested || (column.wraps_list && holds_element);
    if (is_nested && !column.wraps_list) element.name = "element";
    column.field = column.wraps_element ? RecordOf("", Mode::kRepeated, element) : element;
    column.field.mode = Mode::kRepeated;
    column.field.name = column.wraps_list ? repeated->name() : source.name;
    if (column.wraps_list) column.field = RecordOf(source.name, ModeOf(source), column.field);
    return column;
  }

  TypeKind ScalarKind(const Source& source) const {
    const arrow::DataType& type = *source.type;
    const arrow::Type::type id = type.id();
    if (id == arrow::Type::BOOL) return kBool;
    if (id == arrow::Type::INTERVAL_MONTH_DAY_NANO) return kInterval;
    if (arrow::is_integer(id) || id == arrow::Type::DURATION) return kInt64;
    if (arrow::is_floating(id)) return kFloat64;
    if (id == arrow::Type::DATE32 || id == arrow::Type::DATE64) return kDate;
    if (id == arrow::Type::TIME32 || id == arrow::Type::TIME64) return kTime;
    if (id == arrow::Type::TIMESTAMP) return TimestampKind(source);
    if (arrow::is_decimal(id)) {
      const auto& decimal = static_cast<const arrow::DecimalType&>(type);
      constexpr int kMaxScale = 1'000;
      if (decimal.scale() < -kMaxScale || decimal.scale() > kMaxScale) {
        throw error::Invalid("The scale of field {} is out of range", source.name);
      }
      return DecimalKind(decimal.precision(), decimal.scale(), request_);
    }
    if (arrow::is_base_binary_like(id) || arrow::is_binary_view_like(id) ||
        id == arrow::Type::FIXED_SIZE_BINARY) {
      return BinaryKind(source);
    }
    throw error::Invalid("Field {} has the type {}, which BigQuery lacks", source.name,
                         type.ToString());
  }

  TypeKind BinaryKind(const Source& source) const {
    const arrow::Type::type id = source.type->id();
    if (source.node != nullptr) {
      const parquet::LogicalType& logical = *source.node->logical_type();
      if (logical.is_JSON()) return kJson;
      if (logical.is_geography()) return kGeography;
      if (logical.is_enum()) return options_.enum_as_string ? kString : kBytes;
    }
    return arrow::is_string(id) || id == arrow::Type::STRING_VIEW ? kString : kBytes;
  }

  // To BigQuery, a Parquet timestamp in nanoseconds is an integer, and one with no zone is UTC.
  TypeKind TimestampKind(const Source& source) const {
    if (source.node == nullptr || !source.node->logical_type()->is_timestamp()) return kTimestamp;
    if (source.wanted != nullptr &&
        (source.wanted->kind == kTimestamp || source.wanted->kind == kDatetime)) {
      return source.wanted->kind;
    }
    const auto& type = static_cast<const arrow::TimestampType&>(*source.type);
    if (options_.lenient && source.wanted == nullptr) {
      return type.timezone().empty() ? kDatetime : kTimestamp;
    }
    return type.unit() == arrow::TimeUnit::NANO ? kInt64 : kTimestamp;
  }

  const ReadRequest& request_;
  const ReadOptions& options_;
};

}  // namespace

ArrowColumn DescribeColumn(const arrow::Field& field, const Node* node,
                           const ReadRequest& request) {
  return Describer(request).Describe({.name = field.name(),
                                      .type = field.type().get(),
                                      .node = node,
                                      .wanted = Find(request.schema, field.name())});
}

}  // namespace dremlin::formats

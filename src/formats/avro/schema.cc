#include "formats/avro/schema.h"

#include "base/json_fields.h"
#include "base/limits.h"
#include "formats/typed/typed_file.h"

namespace dremlin::formats::avro {
namespace {

using enum Node::Encoding;

Node Scalar(Node::Encoding encoding, TypeKind kind) {
  return {.encoding = encoding, .field = {.kind = kind, .mode = Mode::kRequired}};
}

std::optional<Node> Primitive(std::string_view name) {
  if (name == "null") return Node();
  if (name == "boolean") return Scalar(kBoolean, kBool);
  if (name == "int" || name == "long") return Scalar(kLong, kInt64);
  if (name == "float") return Scalar(kFloat, kFloat64);
  if (name == "double") return Scalar(kDouble, kFloat64);
  if (name == "bytes") return Scalar(kSized, kBytes);
  if (name == "string") return Scalar(kSized, kString);
  return std::nullopt;
}

// Messages about a value name the field that holds it.
void SetName(Node& node, const std::string& name) {
  node.field.name = name;
  if (node.encoding == kRecord || node.is_record_of_branches) return;
  for (Node& child : node.children) SetName(child, name);
}

Schema FieldsOf(const std::vector<Node>& nodes) {
  Schema fields;
  for (const Node& node : nodes) {
    if (node.encoding != kNull) fields.push_back(node.field);
  }
  return fields;
}

Node RecordOf(std::vector<Node> children) {
  Node record = Scalar(kRecord, kStruct);
  record.field.fields = FieldsOf(children);
  if (record.field.fields.empty()) throw error::Invalid("An Avro record has no fields");
  record.children = std::move(children);
  return record;
}

Node ArrayOf(Node element) {
  if (element.encoding == kNull || element.field.mode == Mode::kRepeated) {
    throw error::Invalid("An Avro array of arrays or of nulls cannot be loaded");
  }
  Node array{.encoding = kRepeated, .field = element.field};
  array.field.mode = Mode::kRepeated;
  array.children.push_back(std::move(element));
  return array;
}

class SchemaParser {
 public:
  explicit SchemaParser(const ReadRequest& request) : request_(request) {}

  Node Parse(const Json& schema, int depth) {
    // Named types can repeat without end, or double at each level.
    if (depth > limits::kMaxRecordDepth + 1) {
      throw error::Invalid("The Avro schema is recursive, or nests more than {} records",
                           limits::kMaxRecordDepth);
    }
    if (++nodes_ > 10 * limits::kMaxColumns) throw error::Invalid("The Avro schema is too large");
    if (schema.is_string()) return Named(schema.get_ref<const std::string&>(), depth);
    if (schema.is_array()) return Union(schema, depth);
    const JsonFields fields(schema);
    Node node = Complex(fields, depth);
    ApplyLogicalType(fields, node);
    return node;
  }

 private:
  static const Json& Member(const JsonFields& fields, std::string_view name) {
    const Json* member = fields.Find(name);
    if (member == nullptr) throw error::Invalid("A type of the Avro schema has no {}", name);
    return *member;
  }

  Node Named(const std::string& name, int depth) {
    if (auto primitive = Primitive(name)) return std::move(*primitive);
    auto found = named_.find(namespace_ + '.' + name);
    if (found == named_.end()) found = named_.find(name.find('.') == name.npos ? '.' + name : name);
    if (found == named_.end()) throw error::Invalid("Unknown Avro type: {}", Shown(name));
    const std::string outer =
        std::exchange(namespace_, found->first.substr(0, found->first.rfind('.')));
    Node node = Parse(*found->second, depth);
    namespace_ = outer;
    return node;
  }

  // Returns the namespace of the type's own members.
  std::string Define(const JsonFields& fields) {
    std::string name = fields.RequiredString("name");
    if (name.find('.') == std::string::npos) {
      name = fields.String("namespace").value_or(namespace_) + '.' + name;
    }
    named_.emplace(name, &fields.json());
    return name.substr(0, name.rfind('.'));
  }

  Node Complex(const JsonFields& fields, int depth) {
    const Json& type = Member(fields, "type");
    if (type == "record" || type == "error") return Record(fields, depth);
    if (type == "array") return ArrayOf(Parse(Member(fields, "items"), depth));
    if (type == "map") {
      std::vector<Node> entry = {*Primitive("string"), Parse(Member(fields, "values"), depth + 1)};
      SetName(entry[0], "key");
      SetName(entry[1], "value");
      return ArrayOf(RecordOf(std::move(entry)));
    }
    if (type != "enum" && type != "fixed") return Parse(type, depth);
    Define(fields);
    Node node = type == "enum" ? Scalar(kEnum, kString) : Scalar(kFixed, kBytes);
    node.symbols = fields.Strings("symbols");
    nodes_ += node.symbols.size() / 10;
    node.size = fields.Int64("size").value_or(0);
    if (node.encoding == kFixed && node.size <= 0)
      throw error::Invalid("An Avro fixed has no size");
    return node;
  }

  Node Record(const JsonFields& fields, int depth) {
    const std::string outer = std::exchange(namespace_, Define(fields));
    std::vector<Node> children;
    for (const JsonFields& member : fields.Objects("fields")) {
      Node& child = children.emplace_back(Parse(Member(member, "type"), depth + 1));
      SetName(child, member.RequiredString("name"));
      child.field.description = member.String("doc").value_or("");
    }
    namespace_ = outer;
    return RecordOf(std::move(children));
  }

  Node Union(const Json& branches, int depth) {
    Node node{.encoding = kUnion};
    for (const Json& branch : branches) node.children.push_back(Parse(branch, depth));
    const size_t types = FieldsOf(node.children).size();
    if (types == 0) throw error::Invalid("An Avro union has no type but null");
    node.is_record_of_branches = types > 1;
    for (size_t i = 0; types > 1 && i < branches.size(); ++i) {
      SetName(node.children[i], BranchName(branches[i]) + "_value");
      Mode& mode = node.children[i].field.mode;
      if (mode == Mode::kRequired) mode = Mode::kNullable;
    }
    node.field = types > 1 ? Field{.kind = kStruct, .fields = FieldsOf(node.children)}
                           : FieldsOf(node.children)[0];
    if (node.field.mode == Mode::kRequired) node.field.mode = Mode::kNullable;
    return node;
  }

  static std::string BranchName(const Json& branch) {
    if (branch.is_object()) return BranchName(branch.value("name", branch.value("type", Json())));
    const std::string name = branch.is_string() ? branch.get<std::string>() : "union";
    return name.substr(name.rfind('.') + 1);
  }

  void ApplyLogicalType(const JsonFields& fields, Node& node) const {
    const std::string logical = fields.String("logicalType").value_or("");
    const std::string sql_type = fields.String("sqlType").value_or("");
    TypeKind& kind = node.field.kind;
    const bool is_bytes = node.encoding == kSized || node.encoding == kFixed;
    if (is_bytes && kind == kBytes && logical == "decimal") {
      constexpr int64_t kMaxDigits = 1000;
      const int64_t precision = fields.Int64("precision").value_or(0);
      const int64_t scale = fields.Int64("scale").value_or(0);
      if (precision < 1 || precision > kMaxDigits || scale < 0 || scale > precision) return;
      node.decimal_scale = scale;
      kind = DecimalKind(static_cast<int>(precision), *node.decimal_scale, request_);
    } else if (is_bytes && kind == kString) {
      if (sql_type == "JSON") kind = kJson;
      if (sql_type == "GEOGRAPHY") kind = kGeography;
      if (logical == "datetime" && request_.options.use_avro_logical_types) kind = kDatetime;
    } else if (node.encoding == kLong && request_.options.use_avro_logical_types) {
      if (logical == "date") kind = kDate;
      if (!logical.ends_with("-millis") && !logical.ends_with("-micros")) return;
      if (logical.starts_with("time-")) kind = kTime;
      if (logical.starts_with("timestamp-")) kind = kTimestamp;
      if (logical.starts_with("local-timestamp-")) kind = kDatetime;
      node.unit = logical.ends_with("-millis") ? 1000 : 1;
    }
  }

  const ReadRequest& request_;
  std::map<std::string, const Json*> named_;
  std::string namespace_;
  size_t nodes_ = 0;
};

}  // namespace

Node ParseSchema(std::string_view json, const ReadRequest& request) {
  const Json schema = ParseJsonObject(json);
  Node root = SchemaParser(request).Parse(schema, 0);
  if (root.encoding != kRecord) throw error::Invalid("The Avro schema must be a record");
  return root;
}

}  // namespace dremlin::formats::avro

#include "sql/legacy/nesting.h"

#include "base/ascii.h"
#include "base/limits.h"
#include "sql/legacy/repetition.h"

namespace dremlin::sql::legacy {
namespace {

void AddLeaves(const Scope& scope, Records& records, const std::string& name, ExprPtr value) {
  if (value->type.is(kArray)) value = plan::Ref(AddRepeated(scope, records, name, value).element);
  if (value->type.is(kString)) value = plan::Retype(value, kString);
  if (!value->type.is(kStruct)) records.leaves.push_back({name, value});
  for (size_t i = 0; i < value->type.fields().size(); ++i) {
    AddLeaves(scope, records, name + '.' + value->type.fields()[i].name, plan::Field(value, i));
  }
}

// A leaf or a record of the result.
struct Node {
  std::string name;
  std::string path;
  ExprPtr value;  // Of a leaf.
  Chain chain;    // What all the leaves in it lie in.
  std::vector<Node> children;
};

void Insert(Node& parent, const Leaf& leaf, const Chain& chain, int depth = 0) {
  if (depth > limits::kMaxRecordDepth) {
    throw error::InvalidQuery("The field {} is nested too deeply", leaf.name);
  }
  const size_t start = parent.path.empty() ? 0 : parent.path.size() + 1;
  const std::string path = leaf.name.substr(0, leaf.name.find('.', start));
  if (path == leaf.name) {
    parent.children.push_back({path.substr(start), path, leaf.value, chain});
    return;
  }
  const auto known = std::ranges::find_if(parent.children, [&](const Node& child) {
    return !child.value && EqualsIgnoreCase(child.path, path);
  });
  Node& record = known != parent.children.end()
                     ? *known
                     : parent.children.emplace_back(path.substr(start), path, nullptr, chain);
  record.chain.erase(std::ranges::mismatch(record.chain, chain).in1, record.chain.end());
  Insert(record, leaf, chain, depth + 1);
}

// A record that is put together just as it was taken apart is itself, and so may still be NULL.
ExprPtr RecordOf(const std::vector<NamedValue>& fields) {
  ExprPtr record = Names{fields}.Row();
  if (fields[0].value->As<plan::GetField>() == nullptr) return record;
  const ExprPtr& whole = fields[0].value->operands[0];
  if (whole->type != record->type) return record;
  for (size_t i = 0; i < fields.size(); ++i) {
    if (!plan::AreSame(fields[i].value, plan::Field(whole, i))) return record;
  }
  return whole;
}

// The first `entered` fields of the node's chain are arrays around it already.
ExprPtr ValueOf(const Scope& scope, const Records& records, const Node& node, size_t entered) {
  Chain own(node.chain.begin() + entered, node.chain.end());
  ExprPtr value = node.value;
  if (!value) {
    own.erase(std::ranges::find_if(
                  own, [&](int id) { return IsInside(records.repeated.at(id).name, node.path); }),
              own.end());
    std::vector<NamedValue> fields;
    for (const Node& child : node.children) {
      fields.push_back({child.name, ValueOf(scope, records, child, entered + own.size())});
    }
    value = RecordOf(fields);
  }
  if (own.empty()) return value;
  const RepeatedField& outermost = records.repeated.at(own[0]);
  if (outermost.conditions.empty() && plan::AreSame(value, plan::Ref(outermost.element))) {
    return outermost.array;
  }
  return Elements(scope, records, own, Elements::kNoRow).ArrayOf(value, node.value != nullptr);
}

}  // namespace

Records OpenColumns(const Scope& scope, const Rows& rows) {
  Records records{rows.relation};
  for (const NamedValue& column : rows.names.columns) {
    AddLeaves(scope, records, column.name, column.value);
  }
  for (const NamedValue& column : rows.names.pseudocolumns) {
    records.leaves.push_back({.name = column.name, .value = column.value, .is_pseudocolumn = true});
  }
  return records;
}

std::vector<NamedValue> NestLeaves(const Scope& scope, const Records& records,
                                   const std::vector<Leaf>& leaves) {
  Node root;
  for (const Leaf& leaf : leaves) Insert(root, leaf, ChainOf(records, {leaf.value}));
  std::vector<NamedValue> columns;
  for (const Node& node : root.children) {
    columns.push_back({node.name, ValueOf(scope, records, node, 0)});
  }
  return columns;
}

void FlattenSharedFields(Records& records) {
  std::map<int, std::set<std::string>> columns;
  for (const Leaf& leaf : records.leaves) {
    for (const int id : ChainOf(records, {leaf.value})) {
      columns[id].insert(ToLower(leaf.name.substr(0, leaf.name.find('.'))));
    }
  }
  for (const auto& [id, names] : columns) {
    if (names.size() > 1) Flatten(records, id);
  }
}

}  // namespace dremlin::sql::legacy

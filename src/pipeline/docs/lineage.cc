#include "pipeline/docs/lineage.h"

#include "warehouse/query/environment.h"

namespace dremlin::pipeline {
namespace {

namespace plan = sql::plan;

struct NamedSource final : plan::TableSource {
  TableName name;
  Schema schema;
};

// The warehouse's environment, in which every table and view is a NamedSource.
class NamingEnvironment final : public sql::Environment {
 public:
  explicit NamingEnvironment(const warehouse::Context& context)
      : context_(context), real_(context) {}

  sql::FoundTable FindTable(const sql::TableRequest& request) const override {
    sql::FoundTable found = real_.FindTable(request);
    if (found.name.find(':') == std::string::npos) return found;  // It is in no dataset.
    auto source = std::make_shared<NamedSource>();
    source->name = context_.ResolveTableName(request.path);
    source->schema = found.view ? real_.catalog().GetTable(source->name)->schema : found.schema;
    sql::FoundTable named{found.name, source->schema, found.pseudocolumns, source};
    std::ranges::copy(found.pseudocolumns, std::back_inserter(source->schema));
    return named;
  }

  sql::FoundRoutine FindRoutine(const std::vector<std::string>& path) const override {
    return {real_.FindRoutine(path).routine};
  }
  std::optional<Value> FindParameter(std::string_view name, size_t index) const override {
    return real_.FindParameter(name, index);
  }
  std::optional<Value> FindVariable(std::string_view name) const override {
    return real_.FindVariable(name);
  }
  std::optional<Value> FindSystemVariable(std::string_view name) const override {
    return real_.FindSystemVariable(name);
  }
  sql::SessionSettings Settings() const override { return real_.Settings(); }
  std::string ReadCode(const std::string& uri) const override { return real_.ReadCode(uri); }
  Value Evaluate(const plan::Query& query) const override { return real_.Evaluate(query); }

 private:
  const warehouse::Context& context_;
  warehouse::Environment real_;
};

// What each column id of a plan is computed from.
class ColumnGraph {
 public:
  explicit ColumnGraph(const plan::RelationPtr& relation) { Add(*relation); }

  SourceColumns SourcesOf(int column) {
    SourceColumns sources;
    std::unordered_set<int> seen = {column};
    for (std::vector<int> waiting = {column}; !waiting.empty();) {
      const int id = waiting.back();
      waiting.pop_back();
      if (const auto found = scanned_.find(id); found != scanned_.end())
        sources.insert(found->second);
      for (const int input : inputs_[id]) {
        if (seen.insert(input).second) waiting.push_back(input);
      }
    }
    return sources;
  }

 private:
  void Define(const plan::Column& column, const plan::Column& input) {
    inputs_[column.id].insert(input.id);
  }

  void Define(const plan::Column& column, const plan::ExprPtr& value) {
    if (const auto* input = value->As<plan::Column>()) Define(column, *input);
    if (const auto* subquery = value->As<plan::Subquery>()) {
      Add(*subquery->relation);
      if (subquery->kind != plan::Subquery::kExists) Define(column, subquery->column);
    }
    for (const plan::ExprPtr& operand : value->operands) Define(column, operand);
  }

  void Define(const plan::Column& column, const std::vector<plan::SortKey>& keys) {
    for (const plan::SortKey& key : keys) Define(column, key.value);
  }

  void Define(const plan::Column& column, const plan::AggregateCall& call) {
    for (const plan::ExprPtr& argument : call.arguments) Define(column, argument);
    Define(column, call.order_by);
  }

  void Add(const plan::Relation& relation) {
    if (!added_.insert(&relation).second) return;
    std::visit([&](const auto& node) { AddNode(node); }, relation.node);
    for (const plan::RelationPtr& input : relation.inputs) Add(*input);
  }

  void AddNode(const plan::Scan& scan) {
    const auto* source = dynamic_cast<const NamedSource*>(scan.source.get());
    if (source == nullptr) return;
    for (const auto& [column, index] : scan.outputs) {
      scanned_[column.id] = {source->name, source->schema[index].name};
    }
  }

  void AddNode(const plan::Values& values) {
    for (const std::vector<plan::ExprPtr>& row : values.rows) {
      for (size_t i = 0; i < values.columns.size(); ++i) Define(values.columns[i], row[i]);
    }
  }

  void AddNode(const plan::Project& project) {
    for (const auto& [column, value] : project.columns) Define(column, value);
  }

  void AddNode(const plan::Unnest& unnest) {
    Define(unnest.element, unnest.array);
    if (unnest.offset) Define(*unnest.offset, unnest.array);
  }

  void AddNode(const plan::Aggregate& aggregate) {
    for (const auto& [column, value] : aggregate.keys) Define(column, value);
    for (const auto& [column, call] : aggregate.aggregates) Define(column, call);
  }

  void AddNode(const plan::Window& window) {
    for (const plan::Window::Output& function : window.functions) {
      Define(function.column, function.call);
      Define(function.column, function.order_by);
      for (const plan::ExprPtr& key : function.partition_by) Define(function.column, key);
    }
  }

  void AddNode(const plan::UnionAll& all) {
    for (const std::vector<plan::Column>& inputs : all.input_columns) {
      for (size_t i = 0; i < all.columns.size(); ++i) Define(all.columns[i], inputs[i]);
    }
  }

  void AddNode(const plan::With& with) {
    for (const plan::With::Entry& entry : with.entries) named_queries_[entry.id] = &entry;
  }

  void AddNode(const plan::NamedQueryScan& scan) {
    const plan::With::Entry& entry = *named_queries_.at(scan.id);
    for (const auto& [column, index] : scan.outputs) Define(column, entry.columns[index]);
  }

  // The others define no column.
  void AddNode(const auto& /*node*/) {}

  std::unordered_set<const plan::Relation*> added_;
  std::unordered_map<int, const plan::With::Entry*> named_queries_;
  std::unordered_map<int, SourceColumn> scanned_;
  std::unordered_map<int, std::set<int>> inputs_;
};

}  // namespace

std::vector<SourceColumns> ColumnLineage(const warehouse::Context& context,
                                         const sql::ast::Query& query) {
  const plan::Query analyzed = sql::AnalyzeQuery(NamingEnvironment(context), query).plan;
  ColumnGraph graph(analyzed.relation);
  std::vector<SourceColumns> lineage;
  for (const plan::Column& column : analyzed.columns) lineage.push_back(graph.SourcesOf(column.id));
  return lineage;
}

}  // namespace dremlin::pipeline

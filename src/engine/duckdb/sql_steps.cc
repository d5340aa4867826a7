// Named queries, and the steps of a long chain that become such, to keep planning quick.
#include "engine/duckdb/sql_writer.h"

namespace dremlin::engine {
namespace {

constexpr int kLongChain = 100;
constexpr int kLongestChain = 2 * kLongChain;
constexpr int kDoublingStep = 9;
constexpr int kJoinStep = 3;
constexpr size_t kManyScans = 64;

// Whether a WHERE further up may still have the conditions of some of these joins.
bool HasCrossJoin(const plan::RelationPtr& relation) {
  const auto* join = relation->As<plan::Join>();
  return (join != nullptr && plan::IsTrue(join->condition)) ||
         std::ranges::any_of(relation->inputs, HasCrossJoin);
}

// To move filters down, DuckDB visits the input of an aggregate or a window twice, so each doubles
// its work; and it compares each filter, and each join's condition, with all those above.
int WeightInChain(const plan::RelationPtr& relation) {
  if (relation->As<plan::Aggregate>() != nullptr || relation->As<plan::Window>() != nullptr) {
    return kDoublingStep;
  }
  if (relation->As<plan::Join>() != nullptr) return HasCrossJoin(relation) ? 0 : kJoinStep;
  return relation->As<plan::Filter>() != nullptr ? 1 : 0;
}

}  // namespace

Error TooComplex() {
  return error::ResourcesExceeded(
      "Not enough resources for query planning - too many subqueries or query is too complex");
}

bool SqlWriter::EndsChain(const plan::RelationPtr& relation, int weight) {
  effort_.chain += weight;
  if (effort_.chain < kLongChain) return false;
  if (with_entries_ != nullptr && plan::FreeColumns(relation).empty()) return true;
  if (weight == kDoublingStep && effort_.chain > kLongestChain) throw TooComplex();
  return false;
}

std::string SqlWriter::SetApart(const std::string& select) {
  const int number = ++tables_;
  with_entries_->push_back(fmt::format("s{} AS MATERIALIZED ({})", number, select));
  effort_ = {};
  return fmt::format("s{0} r{0}", number);
}

SqlWriter::Block SqlWriter::BlockOf(const plan::RelationPtr& relation) {
  std::vector<std::string> outermost_entries;
  if (block_depth_++ == 0) with_entries_ = &outermost_entries;
  const Effort of_siblings = std::exchange(effort_, {});
  Block block =
      std::visit([&](const auto& node) { return Lower(node, *relation); }, relation->node);
  if (const int weight = WeightInChain(relation); weight > 0 && EndsChain(relation, weight)) {
    block = {.from = SetApart(RenderAll(block))};
  }
  effort_.Add(of_siblings);
  if (--block_depth_ > 0) return block;
  with_entries_ = nullptr;
  return Enclosed(std::move(block), outermost_entries, false);
}

// DuckDB puts an aggregate of its own above a subquery that it runs once.
std::string SqlWriter::SelectOfSubquery(const plan::Subquery& subquery) {
  const Effort of_siblings = std::exchange(effort_, {});
  const bool is_exists = subquery.kind == plan::Subquery::kExists;
  std::string sql = Select(subquery.relation,
                           is_exists ? std::vector<plan::Column>{} : std::vector{subquery.column});
  if (subquery.kind != plan::Subquery::kIn && plan::FreeColumns(subquery.relation).empty() &&
      EndsChain(subquery.relation, kDoublingStep)) {
    sql = "SELECT * FROM " + SetApart(sql);
  }
  effort_.Add(of_siblings);
  return sql;
}

SqlWriter::Block SqlWriter::Enclosed(Block block, const std::vector<std::string>& entries,
                                     bool recursive) {
  if (entries.empty()) return block;
  if (!block.with.empty()) block = {.from = fmt::format("({}) r{}", RenderAll(block), ++tables_)};
  block.with = fmt::format("WITH {}{} ", recursive ? "RECURSIVE " : "", fmt::join(entries, ", "));
  return block;
}

SqlWriter::Block SqlWriter::Lower(const plan::With& with, const plan::Relation& relation) {
  std::vector<std::string> entries;
  std::vector<std::string>* const outer_entries = with_entries_;
  int longest_chain = 0;
  for (size_t i = 0; i < with.entries.size(); ++i) {
    const plan::With::Entry& entry = with.entries[i];
    const plan::RelationPtr& input = relation.inputs[i];
    named_queries_[entry.id] = &entry;
    with_entries_ = entry.recursive ? nullptr : &entries;
    std::vector<plan::Column> columns = entry.columns;
    std::erase_if(columns,
                  [](const plan::Column& column) { return column.id == plan::With::kUnused; });
    const std::string sql = entry.recursive ? UnionSql(*input->As<plan::UnionAll>(), *input)
                                            : fmt::format("({})", Select(input, columns));
    const Effort effort = std::exchange(effort_, {});
    longest_chain = std::max(longest_chain, effort.chain);
    // Under a LIMIT, DuckDB copies a query for each use, with the queries that it uses.
    const bool is_apart = effort.scans > kManyScans && !entry.recursive;
    if (!is_apart) named_efforts_[entry.id] = effort;
    entries.push_back(fmt::format("w{} AS {}{}", entry.id, is_apart ? "MATERIALIZED " : "", sql));
  }
  with_entries_ = &entries;
  Block block = BlockOf(relation.inputs.back());
  with_entries_ = outer_entries;
  effort_.chain = std::max(effort_.chain, longest_chain);
  // The steps that were set apart still lie below whatever uses this.
  if (entries.size() > with.entries.size()) effort_.chain = std::max(effort_.chain, kLongChain);
  return Enclosed(std::move(block), entries,
                  std::ranges::any_of(with.entries, &plan::With::Entry::recursive));
}

SqlWriter::Block SqlWriter::Lower(const plan::NamedQueryScan& scan,
                                  const plan::Relation& /*relation*/) {
  const std::vector<plan::Column>& defined = named_queries_.at(scan.id)->columns;
  effort_ = named_efforts_[scan.id];
  ++effort_.scans;
  std::vector<plan::Column> columns;
  auto output = scan.outputs.begin();
  for (size_t index = 0; index < defined.size(); ++index) {
    if (output != scan.outputs.end() && output->index == index) {
      columns.push_back((output++)->column);
    } else if (defined[index].id != plan::With::kUnused) {
      columns.push_back(TemporaryColumn(defined[index].type));
    }
  }
  return Table(fmt::format("w{}", scan.id), columns);
}

}  // namespace dremlin::engine

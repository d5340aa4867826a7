// Relations as nested SELECTs, which Spark's planner merges.
#include "base/ascii.h"
#include "engine/spark/declined.h"
#include "engine/spark/repeatability.h"
#include "engine/spark/sql_writer.h"
#include "engine/spark/values.h"
#include "sql/plan/table_reads.h"

namespace dremlin::spark {
namespace {

// Spark's planner recurses, and cannot be interrupted.
constexpr int kMaxDepth = 100;
constexpr size_t kMaxWrittenOutBytes = 500'000;

Declined TooComplex() { return Declined("the size of the plan"); }

std::string List(const std::vector<std::string>& items) {
  return items.empty() ? "TRUE" : fmt::to_string(fmt::join(items, ", "));
}

std::vector<std::string> NamesOf(const std::vector<plan::Column>& columns) {
  std::vector<std::string> names;
  for (const plan::Column& column : columns) names.push_back(ColumnName(column));
  return names;
}

}  // namespace

void AddNamedQueries(const plan::Relation& with, NamedQueries& queries) {
  const std::vector<plan::With::Entry>& entries = with.As<plan::With>()->entries;
  for (size_t i = 0; i < entries.size(); ++i) queries[entries[i].id] = {entries[i], with.inputs[i]};
}

std::string_view OperationName(const plan::Relation& relation) {
  constexpr std::array kNames = {"READ",   "",          "COMPUTE", "FILTER", "JOIN",
                                 "UNNEST", "AGGREGATE", "WINDOW",  "SORT",   "LIMIT",
                                 "UNION",  "",          ""};
  static_assert(kNames.size() == std::variant_size_v<decltype(relation.node)>);
  return kNames.at(relation.node.index());
}

Statement SqlWriter::Write(const plan::Query& query) && {
  statement_.select = Select(query.relation, query.columns);
  NoteSize("", statement_.select);
  statement_.types = plan::ColumnTypes(query);
  return std::move(statement_);
}

// Spark writes a named query out at each use, and a column in each filter that it moves down. Over
// a chain of them, that multiplies.
void SqlWriter::NoteSize(const std::string& name, std::string_view sql) {
  size_t size = sql.size();
  for (auto word = sql.begin(); word != sql.end();) {
    const auto end = std::find_if_not(word, sql.end(), IsWordCharacter);
    const auto used = sizes_.find(std::string_view(word, end));
    // A whole SELECT holds the definitions of its columns.
    const bool counts = used != sizes_.end() && (name.starts_with('c') || *word == 'w');
    size += counts ? used->second : 0;
    word = std::find_if(end, sql.end(), IsWordCharacter);
  }
  if (size > kMaxWrittenOutBytes) throw TooComplex();
  if (!name.empty()) sizes_[name] = size;
}

std::string SqlWriter::Define(const std::string& name, const std::string& sql) {
  NoteSize(name, sql);
  return fmt::format("{} AS {}", sql, name);
}

std::string SqlWriter::Operands::Add(const plan::ExprPtr& value) {
  std::string sql = writer_.Sql(value);
  if (value->As<plan::Column>() != nullptr) return sql;
  std::string name = writer_.TemporaryName();
  computed_.push_back(fmt::format("{} AS {}", sql, name));
  return name;
}

std::string SqlWriter::Operands::Position() {
  if (position_.empty()) position_ = writer_.TemporaryName();
  return position_;
}

std::string SqlWriter::Operands::Over(std::string input) const {
  if (!position_.empty()) {
    input =
        fmt::format("SELECT *, monotonically_increasing_id() AS {} FROM ({})", position_, input);
  }
  return computed_.empty() ? input : fmt::format("SELECT *, {} FROM ({})", List(computed_), input);
}

std::string SqlWriter::Sql(const plan::RelationPtr& relation) {
  if (++depth_ > kMaxDepth) throw TooComplex();
  std::string sql =
      std::visit([&](const auto& node) { return Lower(node, relation); }, relation->node);
  --depth_;
  if (sql.size() > kMaxWrittenOutBytes) throw TooComplex();
  if (const std::string_view name = OperationName(*relation); !name.empty()) {
    statement_.operations.emplace(name);
  }
  return sql;
}

std::string SqlWriter::Select(const plan::RelationPtr& relation,
                              const std::vector<plan::Column>& columns) {
  return SelectOf(NamesOf(columns), '(' + Sql(relation) + ')');
}

std::string SqlWriter::Lower(const plan::Scan& scan, const plan::RelationPtr& relation) {
  std::vector<std::string> list;
  for (const plan::Scan::Output& output : scan.outputs) {
    Carrier(output.column.type);
    list.push_back(fmt::format("o{} AS {}", list.size(), ColumnName(output.column)));
  }
  std::vector<plan::RelationPtr>& scans = statement_.scans;
  const size_t number = std::ranges::find(scans, relation) - scans.begin();
  if (number == scans.size()) scans.push_back(relation);
  return fmt::format("SELECT {} FROM s{}", List(list), number);
}

// Spark's VALUES takes only constants.
std::string SqlWriter::Lower(const plan::Values& values, const plan::RelationPtr& /*relation*/) {
  if (values.rows.empty()) throw Declined("a table of no rows");
  if (values.columns.empty()) return fmt::format("SELECT TRUE FROM range({})", values.rows.size());
  std::vector<std::string> rows;
  for (const plan::Exprs& row : values.rows) rows.push_back(Sql(plan::StructOf(row)));
  return fmt::format("SELECT inline(array({})) AS ({})", List(rows), List(NamesOf(values.columns)));
}

std::string SqlWriter::Lower(const plan::Project& project, const plan::RelationPtr& relation) {
  const std::string input = Sql(relation->inputs[0]);
  std::vector<std::string> list;
  for (const auto& [column, value] : project.columns) {
    list.push_back(Define(ColumnName(column), Sql(value)));
  }
  return fmt::format("SELECT *, {} FROM ({})", List(list), input);
}

std::string SqlWriter::Lower(const plan::Filter& filter, const plan::RelationPtr& relation) {
  const std::string input = Sql(relation->inputs[0]);
  return fmt::format("SELECT * FROM ({}) WHERE {}", input, ConditionSql(filter.condition));
}

std::string SqlWriter::Lower(const plan::Join& join, const plan::RelationPtr& relation) {
  const std::string left = Sql(relation->inputs[0]);
  const std::string right = Sql(relation->inputs[1]);
  if (!plan::FreeColumns(relation->inputs[1]).empty()) throw Declined("a correlated join");
  const std::string condition = ConditionSql(join.condition);
  constexpr std::array kKinds = {"CROSS", "LEFT", "RIGHT", "FULL"};
  return fmt::format("SELECT * FROM ({}) {} JOIN ({}) {} {}", left,
                     kKinds.at(static_cast<size_t>(join.kind)), right,
                     join.kind == plan::JoinKind::kInner ? "WHERE" : "ON", condition);
}

std::string SqlWriter::Lower(const plan::Unnest& unnest, const plan::RelationPtr& relation) {
  const std::string input = Sql(relation->inputs[0]);
  Operands operands(*this);
  const std::string array = operands.Add(unnest.array);
  const std::string offset = TemporaryName();
  return fmt::format(
      "SELECT *{} FROM ({}) LATERAL VIEW {}posexplode({}) AS {}, {}",
      unnest.offset ? fmt::format(", {} AS {}", Typed(offset, kInt64), ColumnName(*unnest.offset))
                    : "",
      operands.Over(input), unnest.outer ? "OUTER " : "", array, offset,
      ColumnName(unnest.element));
}

std::string SqlWriter::Lower(const plan::Sort& sort, const plan::RelationPtr& relation) {
  const std::string input = Sql(relation->inputs[0]);
  Operands operands(*this);
  const std::string keys = SortKeysSql(sort.keys, operands);
  return fmt::format("SELECT * FROM ({}){}", operands.Over(input), keys);
}

// Spark moves no expression below inline.
std::string SqlWriter::BarrierSql(const plan::RelationPtr& input) {
  std::vector<std::string> names = {"TRUE"};
  plan::ForEachOutput(*input, [&](auto& column) { names.push_back(ColumnName(column)); });
  return fmt::format("SELECT inline(array(struct({}))) FROM ({})", List(names), Sql(input));
}

std::string SqlWriter::Lower(const plan::Limit& limit, const plan::RelationPtr& relation) {
  if (limit.count == plan::kBarrierLimit && limit.offset == 0)
    return BarrierSql(relation->inputs[0]);
  // Spark keeps that many rows in the memory of one task.
  constexpr int64_t kMaxRows = 10'000'000;
  if (limit.count > kMaxRows || limit.offset > kMaxRows) throw Declined("a very large LIMIT");
  return fmt::format("SELECT * FROM ({}) LIMIT {} OFFSET {}", Sql(relation->inputs[0]), limit.count,
                     limit.offset);
}

std::string SqlWriter::Lower(const plan::UnionAll& all, const plan::RelationPtr& relation) {
  std::vector<std::string> inputs;
  for (const plan::RelationPtr& input : relation->inputs) {
    inputs.push_back(Select(input, all.input_columns[inputs.size()]));
  }
  std::vector<std::string> list;
  for (const plan::Column& column : all.columns) {
    NoteSize(ColumnName(column), ColumnName(all.input_columns[0][list.size()]));
    list.push_back(fmt::format("o{} AS {}", list.size(), ColumnName(column)));
  }
  return fmt::format("SELECT {} FROM ({})", List(list), fmt::join(inputs, " UNION ALL "));
}

// Each named query is written at the top of the statement, once something scans it.
std::string SqlWriter::Lower(const plan::With& /*with*/, const plan::RelationPtr& relation) {
  AddNamedQueries(*relation, named_queries_);
  return Sql(relation->inputs.back());
}

std::string SqlWriter::Lower(const plan::NamedQueryScan& scan,
                             const plan::RelationPtr& /*relation*/) {
  const auto [entry, definition] = named_queries_.at(scan.id);
  const std::string name = fmt::format("w{}", scan.id);
  if (entry.recursive) throw Declined("WITH RECURSIVE");
  if (written_queries_.insert(scan.id).second) {
    if (!plan::FreeColumns(definition).empty()) throw Declined("a correlated WITH query");
    if (!GivesSameRowsEachTime(definition)) throw Declined("a WITH query that must run only once");
    const std::string select = Sql(definition);
    NoteSize(name, select);
    statement_.named_queries.push_back(fmt::format("{} AS ({})", name, select));
  }
  std::vector<std::string> list;
  for (const auto& [column, index] : scan.outputs) {
    list.push_back(Define(ColumnName(column), ColumnName(entry.columns[index])));
  }
  return fmt::format("SELECT {} FROM {}", List(list), name);
}

}  // namespace dremlin::spark

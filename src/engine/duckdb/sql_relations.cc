// Relations as SELECT blocks.
#include "engine/duckdb/first_rows.h"
#include "engine/duckdb/shared_json_walks.h"
#include "engine/duckdb/sql_writer.h"
#include "sql/plan/traversal.h"
#include "sql/rewrite/constant_rows.h"

namespace dremlin::engine {
namespace {

// The elements of an array, and their offsets.
std::shared_ptr<const RowSource> ElementsOf(const Value& array) {
  constexpr size_t kBatchRows = 16'384;
  const std::vector<Type> types{array.type().element(), kInt64};
  const ArraySlot slot = array.is_null() ? ArraySlot{} : array.As<ArraySlot>();
  std::vector<std::shared_ptr<const Batch>> batches;
  for (size_t first = 0; first < slot.size; first += kBatchRows) {
    const size_t rows = std::min<size_t>(kBatchRows, slot.size - first);
    auto batch = std::make_shared<Batch>(types, rows);
    batch->writer(0).CopyRows(0, array.view().children[0], slot.offset + first, rows);
    for (size_t row = 0; row < rows; ++row)
      batch->writer(1).Set(row, static_cast<int64_t>(first + row));
    batch->Finish(rows);
    batches.push_back(std::move(batch));
  }
  return SourceOfBatches(types, std::move(batches));
}

// A user's function is volatile too, but may be a key to join by.
bool IsRandom(const plan::ExprPtr& expr) {
  const auto* call = expr->As<plan::Call>();
  return (call != nullptr && !call->user_function &&
          call->signature->function->has(functions::kVolatile)) ||
         std::ranges::any_of(expr->operands, IsRandom);
}

}  // namespace

std::string ColumnName(int id) { return id < 0 ? fmt::format("t{}", -id) : fmt::format("c{}", id); }

std::string SqlWriter::Render(const Block& block, const std::string& select_list) {
  std::string sql =
      fmt::format("{}SELECT {}", block.with, select_list.empty() ? "TRUE" : select_list);
  if (!block.from.empty()) sql += " FROM " + block.from;
  if (!block.conditions.empty())
    sql += fmt::format(" WHERE {}", fmt::join(block.conditions, " AND "));
  return sql + block.tail;
}

std::string SqlWriter::RenderAll(const Block& block) {
  std::string list = block.is_grouped || block.from.empty() ? "" : "*";
  for (const auto& [id, sql] : block.computed) {
    list += fmt::format("{}{} AS {}", list.empty() ? "" : ", ", sql, ColumnName(id));
  }
  return Render(block, list);
}

SqlWriter::Block SqlWriter::Wrap(Block block) {
  std::string with = std::exchange(block.with, "");
  return {.with = std::move(with), .from = fmt::format("({}) r{}", RenderAll(block), ++tables_)};
}

SqlWriter::Block SqlWriter::Settled(const plan::RelationPtr& relation, Block::Stage stage) {
  Block block = BlockOf(relation);
  return block.stage > stage ? Wrap(std::move(block)) : block;
}

std::string SqlWriter::Select(const plan::Query& query) {
  return Select(PickFirstRows(query, [&](const Type& type) { return TemporaryColumn(type); }),
                query.columns);
}

std::string SqlWriter::Select(const plan::RelationPtr& relation,
                              const std::vector<plan::Column>& columns) {
  Block block = BlockOf(relation);
  // Leaving out an UNNEST or an aggregate would change the rows, and repeating RAND() the values.
  plan::ColumnIds seen;
  const bool repeats = std::ranges::any_of(columns, [&](const plan::Column& column) {
    return block.computed.contains(column.id) && !seen.insert(column.id).second;
  });
  if (repeats || (!block.is_row_wise && seen.size() < block.computed.size()))
    block = Wrap(std::move(block));
  std::vector<std::string> list;
  for (const plan::Column& column : columns) {
    const auto computed = block.computed.find(column.id);
    list.push_back(fmt::format(
        "{} AS o{}", computed == block.computed.end() ? ColumnName(column.id) : computed->second,
        list.size()));
  }
  return Render(block, fmt::format("{}", fmt::join(list, ", ")));
}

SqlWriter::Block SqlWriter::Table(const std::string& source,
                                  const std::vector<plan::Column>& columns) {
  std::vector<std::string> names;
  for (const plan::Column& column : columns) names.push_back(ColumnName(column.id));
  if (names.empty()) names.push_back(ColumnName(TemporaryColumn(kBool).id));
  return {.from = fmt::format("{} r{}({})", source, ++tables_, fmt::join(names, ", "))};
}

SqlWriter::Block SqlWriter::RowsBlock(std::shared_ptr<const RowSource> rows,
                                      std::vector<size_t> indexes,
                                      const std::vector<plan::Column>& columns) {
  return Table(fmt::format("row_source({})",
                           bindings_.Address(ScanSite{std::move(rows), std::move(indexes)})),
               columns);
}

SqlWriter::Block SqlWriter::Lower(const plan::Scan& scan, const plan::Relation& /*relation*/) {
  std::vector<plan::Column> columns;
  std::vector<size_t> indexes;
  for (const auto& [column, index] : scan.outputs) {
    columns.push_back(column);
    indexes.push_back(index);
  }
  if (scan.source->rows) return RowsBlock(scan.source->rows, std::move(indexes), columns);
  return Table(fmt::format("({})", scan_sql_(scan)), columns);
}

SqlWriter::Block SqlWriter::Lower(const plan::Values& values, const plan::Relation& relation) {
  if (plan::IsOneRow(relation)) return {};
  if (auto rows = sql::KnownRows({plan::Over({}, values), values.columns})) {
    std::vector<size_t> indexes(values.columns.size());
    std::iota(indexes.begin(), indexes.end(), 0);
    return RowsBlock(std::move(rows), std::move(indexes), values.columns);
  }
  std::vector<std::string> rows;
  for (const plan::Exprs& row : values.rows)
    rows.push_back(fmt::format("({})", fmt::join(SqlOfAll(row), ", ")));
  return Table(fmt::format("(VALUES {})", fmt::join(rows, ", ")), values.columns);
}

// DuckDB moves a filter down by writing out the columns that it uses, which can multiply its size
// at each step of a long chain. It stops at a volatile column.
std::string SqlWriter::ComputedSql(const plan::Computed& computed) {
  constexpr size_t kMaxInheritedNodes = 500;
  size_t own = 0;
  size_t inherited = 0;
  plan::Visit(computed.value, [&](const plan::Expr& part) {
    const auto* column = part.As<plan::Column>();
    const auto used = column ? written_out_sizes_.find(column->id) : written_out_sizes_.end();
    used != written_out_sizes_.end() ? inherited += used->second : ++own;
  });
  const bool stops = inherited > kMaxInheritedNodes && !plan::IsTrivial(computed.value);
  written_out_sizes_[computed.column.id] = stops ? 1 : own + inherited;
  const std::string sql = Sql(computed.value);
  return stops ? Opaque(sql) : sql;
}

plan::RelationPtr SqlWriter::WithSharedJsonWalks(const plan::Relation& relation) {
  return ShareJsonWalks(relation, tested_, [&](const Type& type) { return TemporaryColumn(type); });
}

SqlWriter::Block SqlWriter::Lower(const plan::Project& project, const plan::Relation& relation) {
  if (const plan::RelationPtr shared = WithSharedJsonWalks(relation)) return BlockOf(shared);
  for (const auto& [column, value] : project.columns) {
    if (tested_.contains(column.id)) tested_.merge(plan::FreeColumns(value));
  }
  Block block = BlockOf(relation.inputs[0]);
  const bool uses_computed =
      !block.computed.empty() &&
      std::ranges::any_of(project.columns, [&](const plan::Computed& column) {
        return std::ranges::any_of(plan::FreeColumns(column.value),
                                   [&](int id) { return block.computed.contains(id); });
      });
  if (uses_computed || !block.is_row_wise || block.stage > Block::kComputed)
    block = Wrap(std::move(block));
  for (const plan::Computed& computed : project.columns) {
    block.computed[computed.column.id] = ComputedSql(computed);
  }
  block.stage = Block::kComputed;
  return block;
}

std::string SqlWriter::SemiJoinSql(const SemiJoin& join) {
  std::vector<plan::Computed> keys;
  std::vector<plan::Column> columns;
  std::vector<std::string> equalities;
  for (const plan::ExprPtr& key : join.inner_keys) {
    keys.push_back({columns.emplace_back(TemporaryColumn(key->type)), key});
    equalities.push_back(fmt::format("{} = {}", Sql(join.outer_keys[equalities.size()]),
                                     ColumnName(columns.back().id)));
  }
  const std::string rows = Select(plan::Extend(join.rows, std::move(keys)), columns);
  return fmt::format(" {} JOIN {} ON {}", join.keeps_matches ? "SEMI" : "ANTI",
                     Table('(' + rows + ')', columns).from, fmt::join(equalities, " AND "));
}

// DuckDB would move a random condition below joins, UNNEST and windows, but not a column.
plan::RelationPtr SqlWriter::WithRandomPartLast(
    const plan::ExprPtr& condition, const std::function<plan::RelationPtr(plan::ExprPtr)>& apply) {
  plan::Exprs steady;
  plan::Exprs changing;
  for (const plan::ExprPtr& part : plan::Conjuncts(condition)) {
    (IsRandom(part) ? changing : steady).push_back(part);
  }
  const plan::Column passes = TemporaryColumn(kBool);
  return plan::Where(plan::Extend(apply(plan::And(steady)), {{passes, plan::And(changing)}}),
                     plan::Ref(passes));
}

SqlWriter::Block SqlWriter::Lower(const plan::Filter& filter, const plan::Relation& relation) {
  if (IsRandom(filter.condition)) {
    return BlockOf(WithRandomPartLast(filter.condition, [&](plan::ExprPtr rest) {
      return plan::Where(relation.inputs[0], std::move(rest));
    }));
  }
  tested_.merge(plan::FreeColumns(filter.condition));
  Block block = Settled(relation.inputs[0]);
  std::vector<SemiJoin> joins;
  const plan::ExprPtr rest = TakeSemiJoins(relation, joins);
  if (joins.empty() || !plan::IsTrue(rest)) {
    has_other_tests_of_scan_ =
        relation.inputs[0]->As<plan::Scan>() != nullptr && rest->Is(plan::Operator::kAnd);
    block.conditions.push_back(ConditionSql(rest, Decides::kRows));
    has_other_tests_of_scan_ = false;
  }
  block.stage = Block::kWhere;
  if (joins.empty()) return block;
  block = Wrap(std::move(block));
  for (const SemiJoin& join : joins) block.from += SemiJoinSql(join);
  block.is_join = true;
  return block;
}

SqlWriter::Block SqlWriter::Lower(const plan::Join& join, const plan::Relation& relation) {
  if (join.kind == plan::JoinKind::kInner && IsRandom(join.condition)) {
    return BlockOf(WithRandomPartLast(join.condition, [&](plan::ExprPtr rest) {
      return plan::Over(relation.inputs, plan::Join{join.kind, std::move(rest)});
    }));
  }
  const auto side = [&](size_t index) {
    const Block block = BlockOf(relation.inputs[index]);
    const bool is_bare = block.stage == Block::kFrom && block.with.empty() && !block.from.empty() &&
                         (index == 0 || !block.is_join);
    return is_bare ? block.from : fmt::format("({}) r{}", RenderAll(block), ++tables_);
  };
  tested_.merge(plan::FreeColumns(join.condition));
  const std::string left = side(0);
  ++subquery_depth_;
  const std::string right = side(1);
  --subquery_depth_;
  if (join.kind == plan::JoinKind::kInner && plan::IsTrue(join.condition)) {
    return {.from = fmt::format("{} CROSS JOIN {}", left, right), .is_join = true};
  }
  constexpr std::array kKinds = {"INNER", "LEFT", "RIGHT", "FULL"};
  return {.from = fmt::format("{} {} JOIN {} ON {}", left, kKinds[static_cast<size_t>(join.kind)],
                              right, ConditionSql(join.condition, Decides::kRows)),
          .is_join = true};
}

// Several UNNESTs in one select list run side by side, and pad the shorter with NULL.
SqlWriter::Block SqlWriter::Lower(const plan::Unnest& unnest, const plan::Relation& relation) {
  const Value* known = unnest.array->As<Value>();
  if (known != nullptr && !unnest.outer && plan::IsOneRow(*relation.inputs[0])) {
    if (!unnest.offset) return RowsBlock(ElementsOf(*known), {0}, {unnest.element});
    return RowsBlock(ElementsOf(*known), {0, 1}, {unnest.element, *unnest.offset});
  }
  plan::RelationPtr input = relation.inputs[0];
  plan::ExprPtr array = unnest.array;
  if (!plan::IsTrivial(array)) {
    const plan::Column column = TemporaryColumn(array->type);
    input = plan::Extend(input, {{column, std::exchange(array, plan::Ref(column))}});
  }
  Block block = Settled(input);
  block.computed[unnest.element.id] = fmt::format("unnest({})", Sql(array));
  if (unnest.offset)
    block.computed[unnest.offset->id] = fmt::format("unnest(range(len({})))", Sql(array));
  if (unnest.outer) block.computed[TemporaryColumn(kBool).id] = "unnest([TRUE])";
  block.stage = Block::kComputed;
  block.is_row_wise = false;
  return block;
}

SqlWriter::Block SqlWriter::Lower(const plan::Sort& sort, const plan::Relation& relation) {
  Block block = Settled(relation.inputs[0]);
  block.tail = SortKeysSql(sort.keys);
  block.stage = Block::kSorted;
  return block;
}

SqlWriter::Block SqlWriter::Lower(const plan::Limit& limit, const plan::Relation& relation) {
  Block block = Settled(relation.inputs[0], Block::kSorted);
  // DuckDB refuses the largest counts, and no result is that long.
  constexpr int64_t kEndless = int64_t{1} << 60;
  if (limit.count < kEndless) block.tail += fmt::format(" LIMIT {}", limit.count);
  if (limit.offset > 0) block.tail += fmt::format(" OFFSET {}", std::min(limit.offset, kEndless));
  block.stage = Block::kLimited;
  return block;
}

std::string SqlWriter::UnionSql(const plan::UnionAll& all, const plan::Relation& relation) {
  std::vector<std::string> inputs;
  for (const plan::RelationPtr& input : relation.inputs) {
    inputs.push_back(fmt::format("({})", Select(input, all.input_columns[inputs.size()])));
  }
  return fmt::format("({})", fmt::join(inputs, " UNION ALL "));
}

SqlWriter::Block SqlWriter::Lower(const plan::UnionAll& all, const plan::Relation& relation) {
  return Table(UnionSql(all, relation), all.columns);
}

}  // namespace dremlin::engine

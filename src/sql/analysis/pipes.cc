// Pipe operators.
#include "base/ascii.h"
#include "sql/analysis/named_queries.h"
#include "sql/analysis/select_block.h"

namespace dremlin::sql {
namespace {

namespace pipe = ast::pipe;

size_t OnlyIndex(const Names& names, const ast::Identifier& name, std::string_view clause) {
  const std::vector<size_t> found = IndexesOf(names.columns, name.name);
  if (found.size() == 1) return found[0];
  throw error::At(name.position, "Column name in pipe {} {} input table: {}", clause,
                  found.empty() ? "not found in" : "exists more than once in", name.name);
}

// A column that is set, dropped or added hides a table alias of the same name.
void ChangeColumn(Names& names, std::string_view name) {
  std::erase_if(names.ranges, [&](auto& range) { return EqualsIgnoreCase(range.name, name); });
  names.row_value.reset();
}

void RefuseRepeat(std::set<std::string>& seen, const ast::Identifier& name,
                  std::string_view clause) {
  if (seen.insert(ToLower(name.name)).second) return;
  throw error::At(name.position, "Duplicate column name in pipe {}: {}", clause, name.name);
}

// Applies one operator to `rows`.
struct PipeStep {
  const Scope& scope;
  Rows& rows;
  Position position;

  void operator()(const ast::Select& select) const {
    SelectBlock block(scope, rows, select.windows);
    block.Extend(select.items, "pipe SELECT");
    if (select.distinct) block.Distinct();
    rows = Shaped(block.Finish(), select);
  }

  void operator()(const pipe::Extend& extend) const {
    for (const ast::SelectItem& item : extend.items) {
      if (!item.expr) throw error::At(item.position, "Pipe EXTEND does not support *");
    }
    for (NamedValue& column : Compute(extend.items, extend.windows, "pipe EXTEND")) {
      rows.names.row_value.reset();
      rows.names.columns.push_back(std::move(column));
    }
  }

  void operator()(const pipe::Set& set) const {
    std::vector<ast::SelectItem> items;
    std::set<std::string> seen;
    for (const auto& [expr, name] : set.assignments) {
      RefuseRepeat(seen, name, "SET");
      items.push_back({name.position, expr, name});
    }
    const std::vector<NamedValue> values = Compute(items, {}, "pipe SET");
    for (size_t i = 0; i < values.size(); ++i) {
      rows.names.columns[OnlyIndex(rows.names, items[i].alias, "SET")] = values[i];
      ChangeColumn(rows.names, values[i].name);
    }
  }

  void operator()(const pipe::Drop& drop) const {
    for (const ast::Identifier& name : drop.columns) {
      const auto matches = [&](const NamedValue& c) { return EqualsIgnoreCase(c.name, name.name); };
      if (std::erase_if(rows.names.columns, matches) == 0) OnlyIndex(rows.names, name, "DROP");
      ChangeColumn(rows.names, name.name);
    }
    if (rows.names.columns.empty()) {
      throw error::At(position, "Pipe DROP dropped all columns in the input table");
    }
  }

  void operator()(const pipe::Rename& rename) const {
    const Names before = rows.names;
    std::set<std::string> seen;
    for (const auto& [from, to] : rename.columns) {
      RefuseRepeat(seen, from, "RENAME");
      rows.names.columns[OnlyIndex(before, from, "RENAME")].name = to.name;
      ChangeColumn(rows.names, from.name);
    }
  }

  void operator()(const pipe::As& as) const { rows.names = rows.names.Aliased(as.alias.name); }

  void operator()(const pipe::Where& where) const {
    SelectBlock block(scope, rows);
    block.Where(*where.condition);
    rows.relation = block.Finish().relation;
  }

  void operator()(const pipe::Aggregate& aggregate) const {
    SelectBlock block(scope, rows);
    block.Aggregate(aggregate);
    rows = block.Finish();
  }

  // Table aliases survive, for those of their columns that are still in the table.
  void operator()(const pipe::Distinct& /*distinct*/) const {
    const Names before = rows.names;
    rows = Distinct(scope, rows, position);
    for (const RangeVariable& range : before.ranges) {
      Names kept;
      for (const NamedValue& column : range.names->columns) {
        const auto found = std::ranges::find(before.columns, column.value, &NamedValue::value);
        if (found == before.columns.end()) continue;
        kept.columns.push_back(
            {column.name, rows.names.columns[found - before.columns.begin()].value});
      }
      if (range.names->row_value && before.row_value) kept = rows.names;
      if (range.names->row_value && !kept.row_value && !range.names->Row()->type.is(kStruct))
        continue;
      rows.names.ranges.push_back({range.name, std::make_shared<const Names>(std::move(kept))});
    }
  }

  void operator()(const pipe::OrderBy& order) const {
    rows = ApplyOrderBy(scope, rows, order.items);
  }
  void operator()(const ast::Limit& limit) const { rows = ApplyLimit(scope, rows, limit); }

  void operator()(const pipe::Call& call) const {
    rows = AnalyzeTableCall(scope, call.call, &rows);
    rows.names = rows.names.Aliased(call.alias.name);
  }

  void operator()(const ast::Join& join) const {
    for (NamedValue& column : rows.names.columns) column.literal.reset();
    rows = AnalyzeJoin(scope, rows, join);
  }

  void operator()(const ast::SetOperation& operation) const {
    std::vector<SetInput> inputs{{rows, position}};
    for (const ast::QueryPtr& input : operation.inputs) {
      inputs.push_back({AnalyzeRows(scope, *input), input->position});
    }
    rows = Combine(scope, operation.op, std::move(inputs));
  }

  void operator()(const ast::TableOperator& table_operator) const {
    rows = ApplyTableOperator(scope, rows, table_operator);
  }

  void operator()(const ast::With& /*with*/) const {}

  std::vector<NamedValue> Compute(const std::vector<ast::SelectItem>& items,
                                  const std::vector<ast::NamedWindow>& windows,
                                  std::string_view clause) const {
    SelectBlock block(scope, rows, windows);
    block.Extend(items, clause);
    Rows computed = block.Finish();
    rows.relation = computed.relation;
    return std::move(computed.names.columns);
  }
};

}  // namespace

Rows ApplyPipes(const Scope& scope, Rows input, std::span<const ast::PipeOperator> pipes) {
  for (size_t i = 0; i < pipes.size(); ++i) {
    if (const auto* with = std::get_if<ast::With>(&pipes[i].node)) {
      NamedQueries named(scope, *with);
      return named.Enclose(ApplyPipes(named.scope(), std::move(input), pipes.subspan(i + 1)));
    }
    std::visit(PipeStep{scope, input, pipes[i].position}, pipes[i].node);
  }
  return input;
}

}  // namespace dremlin::sql

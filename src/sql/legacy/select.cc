// One SELECT of legacy SQL. Every clause is analyzed over the input's leaves; then the relations
// are stacked, and each flattens the repeated fields that it needs to.
#include "base/ascii.h"
#include "sql/analysis/comparison_keys.h"
#include "sql/analysis/grouping.h"
#include "sql/legacy/query.h"
#include "sql/legacy/repetition.h"
#include "types/number_text.h"

namespace dremlin::sql::legacy {
namespace {

// In a join, a field that is named with its table comes out as table_field.
Leaf OutputOf(const FoundLeaf& found, bool is_join) {
  Leaf output{found.leaf->name, nullptr, found.leaf->other_names};
  if (EqualsIgnoreCase(found.rest, output.name)) output.name = found.rest;
  if (found.table.empty()) return output;
  output.other_names.push_back(found.table + '.' + output.name);
  if (is_join) {
    output.other_names.push_back(output.name);
    output.name = FlatName(found.table.substr(found.table.find(':') + 1)) + '_' + output.name;
  }
  return output;
}

class Block {
 public:
  Block(Source& source, const Select& select)
      : source_(source),
        scope_(source.scope),
        select_(select),
        input_(select.from ? AnalyzeFrom(source, *select.from) : Records{plan::OneRow()}),
        pending_(scope_) {}

  Records Run(Output output) {
    FilterInput();
    for (const SelectItem& item : select_.items) item.expr ? AddItem(item) : AddStar(item);
    for (const Expr& key : select_.group_by) keys_.push_back(AnalyzeKey(key));
    AnalyzeLaterClauses();
    if (!keys_.empty() || !pending_.aggregates.empty()) Group();
    if (!pending_.windows.empty()) AddWindows();
    Project();
    if (having_) Filter(scope_, input_, having_);
    Sort(output);
    if (select_.limit) input_.relation = plan::Over({input_.relation}, plan::Limit{*select_.limit});
    return {input_.relation, std::move(outputs_), std::move(input_.repeated)};
  }

 private:
  struct Item {
    ExprPtr value;
    Position position;
    // Stands for the value in later clauses. Absent if the value itself can, or is repeated.
    std::optional<plan::Column> column;
  };

  Place At(std::string_view clause, Pending* pending = nullptr) {
    return {source_, input_, clause, pending};
  }

  void FilterInput() {
    if (select_.omit_record_if) {
      Place place = At("OMIT RECORD IF clause");
      place.aggregates_per_record = true;
      const ExprPtr omits = AnalyzeTest(place, *select_.omit_record_if);
      if (!ChainOf(input_, {omits}).empty()) {
        throw error::At(select_.omit_record_if->position,
                        "OMIT RECORD IF can read a repeated field only through an aggregate");
      }
      Filter(scope_, input_,
             plan::Not(plan::Compare(plan::Operator::kNotDistinct, omits, plan::Bool(true))));
    }
    if (!select_.where) return;
    where_ = AnalyzeTest(At("WHERE clause"), *select_.where);
    Filter(scope_, input_, where_);
  }

  void Add(Leaf output, const ExprPtr& value, Position position) {
    Item& item = items_.emplace_back(value, position);
    if (!plan::IsTrivial(value) && ChainOf(input_, {value}).empty()) {
      item.column = scope_.columns().New(value->type);
    }
    pending_.items.push_back({output.name, value});
    output.value = item.column ? plan::Ref(*item.column) : value;
    outputs_.push_back(std::move(output));
  }

  void AddItem(const SelectItem& item) {
    const ExprPtr value = AnalyzeExpr(At("SELECT list", &pending_), *item.expr).expr;
    Leaf output{item.alias.name};
    if (const Name* name = item.expr->As<Name>(); name != nullptr && !item.alias) {
      output = OutputOf(GetLeaf(input_.leaves, *name), input_.is_join);
    } else if (!item.alias) {
      output.name = fmt::format("f{}_", unnamed_count_++);
    }
    Add(std::move(output), value, item.position);
  }

  void AddStar(const SelectItem& item) {
    if (select_.from && IsRowFunctionCall(*select_.from)) {
      throw error::At(item.position, "SELECT * cannot be used directly on a JavaScript function");
    }
    std::vector<FoundLeaf> found;
    if (item.star_prefix) found = FindLeavesUnder(input_.leaves, item.star_prefix);
    for (const Leaf& leaf : input_.leaves) {
      if (item.star_prefix || leaf.is_pseudocolumn) continue;
      found.push_back({&leaf, input_.is_join && !leaf.tables.empty() ? leaf.tables[0] : ""});
    }
    if (found.empty()) {
      throw error::At(item.position, "No field matches {}{}*", item.star_prefix.name,
                      item.star_prefix ? "." : "");
    }
    for (const FoundLeaf& one : found) {
      Add(OutputOf(one, input_.is_join), ReadLeaf(At("SELECT list"), *one.leaf, item.position),
          item.position);
    }
  }

  // The index of the item that a number stands for; absent for any other expression.
  std::optional<size_t> NumberedItem(const Expr& expr, std::string_view clause) const {
    const auto* literal = expr.As<ast::Literal>();
    if (literal == nullptr) return std::nullopt;
    const Checked<int64_t> number = ParseInt64(literal->text);
    if (literal->kind != ast::Literal::kInteger || !number || *number < 1 ||
        *number > std::ssize(items_)) {
      throw error::At(expr.position, "A literal in {} must be a position from 1 to {}", clause,
                      items_.size());
    }
    return *number - 1;
  }

  Typed AnalyzeKey(const Expr& key) {
    std::optional<size_t> index = NumberedItem(key, "GROUP BY");
    if (const Name* name = key.As<Name>()) {
      const Leaf* output = FindLeaf(outputs_, *name).leaf;
      if (output == nullptr) return AnalyzeExpr(At("GROUP BY clause"), key);
      index = output - outputs_.data();
    }
    if (!index) throw error::At(key.position, "GROUP BY takes only fields, aliases and positions");
    const ExprPtr& value = items_[*index].value;
    plan::ColumnIds used = plan::FreeColumns(value);
    for (const int id : ChainOf(input_, {value})) {
      used.merge(plan::FreeColumns(input_.repeated.at(id).array));
    }
    if (plan::Intersect(used, pending_.aggregates.Columns()) ||
        plan::Intersect(used, pending_.windows.Columns())) {
      throw error::At(key.position, "Cannot group by an aggregate or a window function");
    }
    return {value, key.position};
  }

  void AnalyzeLaterClauses() {
    Place place = At("ORDER BY clause", &pending_);
    place.outputs = &outputs_;
    for (const auto& [expr, descending] : select_.order_by) {
      const std::optional<size_t> index = NumberedItem(*expr, "ORDER BY");
      const Typed key =
          index ? Typed{outputs_[*index].value, expr->position} : AnalyzeExpr(place, *expr);
      order_.push_back(SortKeyOf(scope_, key, {.descending = descending}));
    }
    place.clause = "HAVING clause";
    place.sees_only_outputs = true;
    if (select_.having) having_ = AnalyzeTest(place, *select_.having);
  }

  void Group() {
    Exprs key_values;
    for (const Typed& key : keys_) key_values.push_back(key.expr);
    Flatten(input_, ChainOf(input_, key_values));
    FlattenForAggregates(scope_, input_, pending_, where_);
    Grouping& grouping = grouping_.emplace(scope_, input_.relation);
    std::vector<Grouping::KeySet> sets(1);
    for (const Typed& key : keys_) {
      Grouping::KeySet longer = sets.back();
      const size_t index = grouping.AddKey(key);
      if (std::ranges::count(longer, index) == 0) longer.push_back(index);
      sets.push_back(std::move(longer));
      for (Item& item : items_) {
        if (item.value == key.expr) item.value = grouping.KeyValue(index);
      }
    }
    if (select_.rolls_up) grouping.SetGroupingSets(std::move(sets));
    input_.relation = grouping.Build(pending_.aggregates);
    for (Item& item : items_) Regroup(item.value, "SELECT list", item.position);
    if (having_) Regroup(having_, "HAVING clause", select_.having->position);
    for (size_t i = 0; i < order_.size(); ++i) {
      Regroup(order_[i].value, "ORDER BY clause", select_.order_by[i].expr->position);
    }
  }

  // Restates the value, and the repeated fields that it lies in, over the groups.
  void Regroup(ExprPtr& value, std::string_view clause, Position position) {
    if (!grouping_) return;
    const auto restate = [&](ExprPtr& part) {
      part = grouping_->Regroup(part, fmt::format("The {}", clause), position,
                                "is not present in the GROUP BY list");
    };
    restate(value);
    for (const int id : ChainOf(input_, {value})) {
      RepeatedField& field = input_.repeated.at(id);
      restate(field.array);
      std::ranges::for_each(field.conditions, restate);
    }
  }

  // HAVING comes first, unless it needs their results.
  void AddWindows() {
    if (having_) {
      plan::Definitions values;
      for (const Item& item : items_) {
        if (item.column) values[item.column->id] = item.value;
      }
      const ExprPtr condition = plan::Substitute(having_, values);
      if (!plan::Intersect(plan::FreeColumns(condition), pending_.windows.Columns()) &&
          !plan::IsVolatile(condition)) {
        Filter(scope_, input_, condition);
        having_ = nullptr;
      }
    }
    const auto regroup = [&](ExprPtr& part) { Regroup(part, "window", select_.position); };
    std::ranges::for_each(pending_.window_inputs, regroup);
    Flatten(input_, ChainOf(input_, pending_.window_inputs));
    input_.relation = pending_.windows.Build(input_.relation, regroup);
  }

  void Project() {
    std::vector<plan::Computed> computed;
    for (size_t i = 0; i < items_.size(); ++i) {
      const Item& item = items_[i];
      if (item.column) {
        computed.push_back({*item.column, item.value});
      } else {
        outputs_[i].value = item.value;
      }
    }
    input_.relation = plan::Extend(input_.relation, std::move(computed));
  }

  void Sort(Output output) {
    const RelationPtr nested = input_.relation;
    Exprs values;
    if (output == Output::kFlat) {
      for (const Leaf& leaf : outputs_) values.push_back(leaf.value);
      ChainOf(input_, values,
              "Cannot output multiple independently repeated fields at the same time. Found");
    }
    for (const plan::SortKey& key : order_) values.push_back(key.value);
    Flatten(input_, ChainOf(input_, values));
    if (order_.empty()) return;
    // The values of one record keep their order.
    if (input_.relation != nested) {
      const plan::Column position = scope_.columns().New(kInt64);
      NumberRows(input_, position);
      order_.push_back({plan::Ref(position)});
    }
    plan::Projection keys(scope_.columns());
    for (plan::SortKey& key : order_) key.value = plan::Ref(keys.Add(key.value));
    input_.relation = plan::Over({keys.Over(input_.relation)}, plan::Sort{order_});
  }

  Source& source_;
  const Scope& scope_;
  const Select& select_;
  Records input_;
  Pending pending_;
  ExprPtr where_ = plan::Bool(true);
  std::vector<Item> items_;
  std::vector<Leaf> outputs_;  // One for each item.
  int unnamed_count_ = 0;
  std::vector<Typed> keys_;
  std::optional<Grouping> grouping_;
  ExprPtr having_;
  std::vector<plan::SortKey> order_;
};

}  // namespace

Records AnalyzeSelect(Source& source, const Select& select, Output output) {
  const std::optional<Select> top = ExpandTop(select);
  return Block(source, top ? *top : select).Run(output);
}

}  // namespace dremlin::sql::legacy

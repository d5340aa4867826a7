#include "sql/analysis/select_block.h"

#include "base/ascii.h"
#include "sql/analysis/comparison_keys.h"
#include "sql/analysis/expression.h"

namespace dremlin::sql {
namespace {

bool IsNumber(const ast::Expr& expr) {
  const auto* literal = expr.As<ast::Literal>();
  return literal != nullptr && literal->kind == ast::Literal::kInteger;
}

size_t IndexOf(const ast::Expr& number, size_t count, std::string_view clause) {
  const auto written =
      AnalyzeLiteral(*number.As<ast::Literal>(), number.position).expr->As<Value>()->As<int64_t>();
  if (written >= 1 && static_cast<size_t>(written) <= count) return written - 1;
  throw error::At(number.position,
                  "{} column number is out of range. Column numbers must be between 1 and {}; "
                  "found: {}",
                  clause, count, written);
}

bool Uses(const ExprPtr& expr, const plan::ColumnIds& columns) {
  return !columns.empty() && plan::Intersect(plan::FreeColumns(expr), columns);
}

size_t PathLength(const ExprPtr& expr) {
  if (!plan::IsTrivial(expr)) return std::numeric_limits<size_t>::max();
  return expr->operands.empty() ? 0 : 1 + PathLength(expr->operands[0]);
}

bool CallsVolatileBuiltin(const ExprPtr& expr) {
  bool found = false;
  plan::Visit(expr, [&](const plan::Expr& part) {
    const auto* call = part.As<plan::Call>();
    found = found || (call != nullptr && call->signature->function->has(functions::kVolatile));
  });
  return found;
}

}  // namespace

SelectBlock::SelectBlock(const Scope& outer, Rows input,
                         const std::vector<ast::NamedWindow>& windows)
    : outer_(outer), input_(std::move(input)), windows_(windows) {}

Scope SelectBlock::ScopeOf(std::string_view clause, bool with_aliases) {
  Scope scope = outer_.Inner(input_.names, clause);
  scope.aggregates = &aggregates_;
  scope.windows = &windows_;
  if (!with_aliases) return scope;
  scope.aliases = &aliases_;
  for (const Item& item : items_) {
    if (item.reference != item.value.expr) {
      aggregates_.aliases[item.reference->As<plan::Column>()->id] = item.value.expr;
    }
  }
  return scope;
}

Grouping& SelectBlock::grouping() {
  if (!grouping_) grouping_.emplace(outer_, input_.relation);
  return *grouping_;
}

bool SelectBlock::IsInputColumn(const ExprPtr& value) {
  const auto* column = value->As<plan::Column>();
  if (column == nullptr || (outer_.names == nullptr && outer_.arguments == nullptr))
    return column != nullptr;
  if (!input_columns_) input_columns_ = plan::OutputColumns(input_.relation);
  return input_columns_->contains(column->id);
}

SelectBlock::Item& SelectBlock::AddItem(SelectedValue selected) {
  const ExprPtr value = selected.value.expr;
  const ExprPtr reference =
      IsInputColumn(value) ? value : plan::Ref(outer_.columns().New(value->type));
  aliases_.columns.push_back({selected.name, reference});
  return items_.emplace_back(Item{std::move(selected), reference});
}

void SelectBlock::Select(const std::vector<ast::SelectItem>& items) {
  Scope scope = ScopeOf("SELECT list", false);
  if (plan::IsOneRow(*input_.relation)) {
    scope = outer_.Inner(input_.names, "SELECT without FROM clause");
  }
  for (const ast::SelectItem& item : items) {
    for (SelectedValue& selected : AnalyzeSelectItem(scope, item)) AddItem(std::move(selected));
  }
}

void SelectBlock::Extend(const std::vector<ast::SelectItem>& items, std::string_view clause) {
  keeps_input_ = true;
  Scope scope = ScopeOf(clause, false);
  scope.aggregates = nullptr;
  for (const ast::SelectItem& item : items) {
    for (SelectedValue& selected : AnalyzeSelectItem(scope, item)) AddItem(std::move(selected));
  }
}

SelectBlock::Item* SelectBlock::FindGroupedItem(const ast::Expr& expr) {
  if (IsNumber(expr)) return &items_[IndexOf(expr, items_.size(), "GROUP BY")];
  if (expr.As<ast::Literal>() != nullptr) {
    throw error::At(expr.position, "Cannot GROUP BY literal values");
  }
  const auto* path = expr.As<ast::Path>();
  if (path == nullptr || path->names.size() > 1) return nullptr;
  Item* found = nullptr;
  for (const size_t index : IndexesOf(aliases_.columns, path->names[0].name)) {
    if (found != nullptr && !plan::AreSame(found->value.expr, items_[index].value.expr)) {
      throw error::At(expr.position, "Column name {} is ambiguous", path->names[0].name);
    }
    found = &items_[index];
  }
  return found;
}

size_t SelectBlock::GroupByItem(Item& item, Position position) {
  const bool aggregates = Uses(item.value.expr, aggregates_.Columns());
  if (aggregates || Uses(item.value.expr, windows_.Columns())) {
    throw error::At(position, "Column {} contains an {} function, which is not allowed in GROUP BY",
                    item.name.empty() ? std::to_string(&item - items_.data() + 1) : item.name,
                    aggregates ? "aggregation" : "analytic");
  }
  item.key = grouping().AddKey({item.value.expr, position});
  return *item.key;
}

void SelectBlock::GroupBy(const std::vector<ast::GroupingItem>& items) {
  const Scope scope = outer_.Inner(input_.names, "GROUP BY clause");
  grouping().SetGroupingSets(ExpandGroupingItems(items, [&](const ast::Expr& expr, const auto&) {
    if (Item* item = FindGroupedItem(expr)) return GroupByItem(*item, expr.position);
    return grouping().AddKey(Analyze(scope, expr));
  }));
}

// Shorter paths go first, so that what can be computed from a key does not become one too.
void SelectBlock::GroupByAll() {
  std::vector<Item*> candidates;
  for (Item& item : items_) {
    const ExprPtr& value = item.value.expr;
    if (!Uses(value, aggregates_.Columns()) && !Uses(value, windows_.Columns())) {
      candidates.push_back(&item);
    }
  }
  std::ranges::stable_sort(candidates, {}, [](Item* item) { return PathLength(item->value.expr); });
  grouping();
  for (Item* item : candidates) {
    if (!grouping().NeedsMoreKeys(item->value.expr)) continue;
    if (CallsVolatileBuiltin(item->value.expr)) {
      throw error::At(item->value.position, "GROUP BY ALL cannot group by a volatile expression");
    }
    GroupByItem(*item, item->value.position);
  }
}

void SelectBlock::Aggregate(const ast::pipe::Aggregate& aggregate) {
  const auto order_by_last = [&](const ast::OrderItem& order) {
    const Item& item = items_.back();
    order_.push_back(SortKeyOf(outer_, {item.reference, item.value.position}, order));
  };
  const Scope key_scope = outer_.Inner(input_.names, "GROUP BY clause");
  const auto add_key = [&](const ast::Expr& expr, const ast::GroupingItem& item) {
    SelectedValue selected{ImplicitAlias(expr), Analyze(key_scope, expr)};
    if (IsNumber(expr)) {
      const auto& columns = input_.names.columns;
      const NamedValue& column = columns[IndexOf(expr, columns.size(), "GROUP BY")];
      selected = {column.name, {column.value, expr.position}};
    }
    if (item.alias) selected.name = item.alias.name;
    const size_t known = grouping().key_count();
    const size_t key = grouping().AddKey(selected.value);
    if (key >= known || aggregate.group_by[0].kind == ast::GroupingItem::kPlain) {
      AddItem(std::move(selected)).key = key;
      if (item.order || aggregate.ordered) order_by_last(item.order.value_or(ast::OrderItem{}));
    }
    return key;
  };
  grouping().SetGroupingSets(ExpandGroupingItems(aggregate.group_by, add_key));

  Scope scope = ScopeOf("pipe AGGREGATE", false);
  scope.windows = nullptr;
  for (const ast::SelectItem& item : aggregate.aggregates) {
    for (SelectedValue& selected : AnalyzeSelectItem(scope, item)) {
      if (!Uses(selected.value.expr, aggregates_.Columns())) {
        throw error::At(item.position, "Pipe AGGREGATE cannot include non-aggregate expressions");
      }
      AddItem(std::move(selected));
      if (item.order) order_by_last(*item.order);
    }
  }
  if (items_.empty()) throw error::InvalidQuery("Pipe AGGREGATE needs an aggregate or a key");
}

void SelectBlock::Having(const ast::Expr& condition) {
  if (!IsGrouped()) {
    throw error::At(condition.position,
                    "The HAVING clause requires GROUP BY or aggregation to be present");
  }
  Scope scope = ScopeOf("HAVING clause", true);
  scope.windows = nullptr;
  having_ = {AnalyzeCondition(scope, condition), condition.position};
  if (Uses(plan::Substitute(having_.expr, aggregates_.aliases), windows_.Columns())) {
    throw error::At(condition.position, "Analytic function not allowed in HAVING clause");
  }
}

void SelectBlock::Qualify(const ast::Expr& condition) {
  Scope scope = ScopeOf("QUALIFY clause", true);
  if (!IsGrouped()) scope.aggregates = nullptr;
  qualify_ = {AnalyzeCondition(scope, condition), condition.position};
  if (windows_.empty()) {
    throw error::At(condition.position,
                    "The QUALIFY clause requires analytic function to be present");
  }
}

void SelectBlock::Where(const ast::Expr& condition) {
  Scope scope = ScopeOf("WHERE clause", false);
  scope.aggregates = nullptr;
  qualify_ = {AnalyzeCondition(scope, condition), condition.position};
}

void SelectBlock::OrderBy(const std::vector<ast::OrderItem>& items) {
  if (items.empty()) return;
  Scope scope = ScopeOf("ORDER BY clause without GROUP BY or SELECT list aggregation", true);
  if (!IsGrouped()) scope.aggregates = nullptr;
  order_position_ = items[0].expr->position;
  const std::vector<NamedValue>& numbered =
      items_.empty() ? input_.names.columns : aliases_.columns;
  for (const ast::OrderItem& item : items) {
    const ast::Expr& expr = *item.expr;
    const Typed key =
        IsNumber(expr)
            ? Typed{numbered[IndexOf(expr, numbered.size(), "ORDER BY")].value, expr.position}
            : Analyze(scope, expr);
    if (expr.As<ast::Literal>() != nullptr && !IsNumber(expr)) {
      throw error::At(expr.position, "Cannot ORDER BY literal values");
    }
    order_.push_back(SortKeyOf(outer_, key, item));
  }
}

void SelectBlock::Regroup() {
  for (Item& item : items_) {
    ExprPtr& value = item.value.expr;
    const bool is_own_reference = item.reference == value;
    value = item.key ? grouping().KeyValue(*item.key)
                     : grouping().Regroup(value,
                                          item.is_from_star ? "Star expansion expression"
                                                            : "SELECT list expression",
                                          item.value.position);
    if (is_own_reference) item.reference = value;
    if (item.key) item.value = {value, item.value.position};
  }
  for (auto [clause, what] : {std::pair{&having_, "HAVING clause expression"},
                              std::pair{&qualify_, "QUALIFY clause expression"}}) {
    if (clause->expr) clause->expr = grouping().Regroup(clause->expr, what, clause->position);
  }
  for (plan::SortKey& key : order_) {
    key.value = grouping().Regroup(key.value, "ORDER BY clause expression", order_position_);
  }
}

// An alias is replaced by its value, so that the select list is computed only for the rows that
// remain. A volatile value must be computed once, though. Returns what the other aliases mean.
plan::Definitions SelectBlock::PinVolatileItems(RelationPtr& relation, bool after_windows) {
  plan::Definitions definitions;
  std::vector<plan::Computed> pinned;
  for (Item& item : items_) {
    ExprPtr& value = item.value.expr;
    if (item.reference == value) continue;
    const plan::Column& column = *item.reference->As<plan::Column>();
    if (plan::IsVolatile(value) && (after_windows || !Uses(value, windows_.Columns()))) {
      pinned.push_back({column, std::exchange(value, item.reference)});
    } else {
      definitions[column.id] = value;
    }
  }
  relation = plan::Extend(relation, std::move(pinned));
  return definitions;
}

// The value before `.*` is computed once for all of its fields.
RelationPtr SelectBlock::ProjectItems(const RelationPtr& relation) {
  plan::Projection structs(outer_.columns());
  std::map<ExprPtr, ExprPtr> struct_columns;
  std::vector<plan::Computed> computed;
  for (const Item& item : items_) {
    ExprPtr value = item.value.expr;
    if (item.reference == value) continue;
    if (item.is_from_star && value->As<plan::GetField>() != nullptr && !plan::IsTrivial(value)) {
      ExprPtr& whole = struct_columns[value->operands[0]];
      if (!whole) whole = plan::Ref(structs.Add(value->operands[0]));
      value = plan::Field(whole, value->As<plan::GetField>()->index);
    }
    computed.push_back({*item.reference->As<plan::Column>(), value});
  }
  return plan::Extend(structs.Over(relation), std::move(computed));
}

RelationPtr SelectBlock::DeduplicateItems(const RelationPtr& relation) {
  Grouping distinct(outer_, relation);
  plan::Definitions outputs;
  for (Item& item : items_) {
    if (!item.value.type().SupportsGrouping()) {
      throw error::At(item.value.position, "Column {} of type {} cannot be used in SELECT DISTINCT",
                      item.name.empty() ? std::to_string(&item - items_.data() + 1) : item.name,
                      item.value.type());
    }
    const ExprPtr output = distinct.KeyValue(distinct.AddKey(item.value));
    outputs[item.reference->As<plan::Column>()->id] = output;
    item.reference = output;
  }
  for (plan::SortKey& key : order_) {
    key.value = distinct.Regroup(plan::Substitute(key.value, outputs), "ORDER BY clause expression",
                                 order_position_, "is not visible after SELECT DISTINCT");
  }
  return distinct.Build({});
}

Rows SelectBlock::Finish() {
  RelationPtr relation = input_.relation;
  const bool is_grouped = IsGrouped();
  if (is_grouped) {
    relation = grouping().Build(aggregates_);
    Regroup();
  }
  if (having_.expr || !windows_.empty()) {
    const plan::Definitions aliases = PinVolatileItems(relation, false);
    if (having_.expr) relation = plan::Where(relation, plan::Substitute(having_.expr, aliases));
    relation = windows_.Build(relation, [&](ExprPtr& expr) {
      const Position start = items_.empty() ? Position{} : items_[0].value.position;
      if (is_grouped) expr = grouping().Regroup(expr, "Analytic function expression", start);
      expr = plan::Substitute(expr, aliases);
    });
  }
  if (qualify_.expr) {
    const plan::Definitions aliases = PinVolatileItems(relation, true);
    relation = plan::Where(relation, plan::Substitute(qualify_.expr, aliases));
  }
  relation = distinct_ ? DeduplicateItems(relation) : ProjectItems(relation);

  if (!order_.empty()) {
    plan::Projection keys(outer_.columns());
    for (plan::SortKey& key : order_) key.value = plan::Ref(keys.Add(key.value));
    relation = plan::Over({keys.Over(relation)}, plan::Sort{order_});
  }
  // Two names for one column must be two columns, since a grouping set may leave out just one.
  Rows rows;
  plan::ColumnIds named = keeps_input_ ? plan::OutputColumns(input_.relation) : plan::ColumnIds{};
  std::vector<plan::Computed> copies;
  for (const Item& item : items_) {
    ExprPtr column = item.reference;
    if (!named.insert(column->As<plan::Column>()->id).second) {
      column = plan::Ref(copies.emplace_back(outer_.columns().New(column->type), column).column);
    }
    rows.names.columns.push_back({item.name, column, LiteralOf(item)});
  }
  rows.relation = plan::Extend(relation, std::move(copies));
  return rows;
}

// What was written can stand in for the column only if it means the same above this block.
std::optional<Typed> SelectBlock::LiteralOf(const Item& item) const {
  const Typed& value = item.value;
  if (value.origin == Origin::kComputed) return std::nullopt;
  if (value.expr->As<Value>() != nullptr) return value;
  if (value.is_untyped() && IsConstant(outer_, value.expr)) return value;
  if (value.origin != Origin::kConstructor || !value.type().is(kStruct)) return std::nullopt;
  Typed column{item.reference, value.position, Origin::kConstructor, "", value.parts};
  for (size_t i = 0; i < column.parts.size(); ++i) {
    Typed& part = column.parts[i];
    if (part.expr->As<Value>() == nullptr) part = {plan::Field(item.reference, i), part.position};
  }
  return column;
}

}  // namespace dremlin::sql

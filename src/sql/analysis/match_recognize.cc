// MATCH_RECOGNIZE: each partition's rows go through a kernel as one array, and the measures
// aggregate the matched rows that come out.
#include "base/ascii.h"
#include "sql/analysis/comparison_keys.h"
#include "sql/analysis/expression.h"
#include "sql/analysis/grouping.h"
#include "sql/analysis/query.h"
#include "sql/analysis/row_pattern.h"
#include "sql/analysis/windows.h"

namespace dremlin::sql {
namespace {

using plan::Column;
using plan::Ref;
using OwnCalls = std::function<std::optional<Typed>(const Scope&, const ast::Call&)>;

class MatchRecognizeAnalysis {
 public:
  MatchRecognizeAnalysis(const Scope& scope, const Rows& input, const ast::MatchRecognize& match)
      : scope_(scope),
        input_(input),
        match_(match),
        inner_(scope.Inner(input.names, "MATCH_RECOGNIZE")) {}

  Rows Run() {
    const RelationPtr numbered = NumberRows();
    Windows neighbours({});
    const ExprPtr symbols = Definitions(neighbours);
    Names measures = Measures();
    const RelationPtr matched = MatchedRows(neighbours.Build(numbered), symbols, measures);

    Grouping matches(scope_, matched);
    Names names;
    for (size_t i = 0; i < keys_.size(); ++i) {
      names.columns.push_back(
          {ImplicitAlias(*match_.partition_by[i]), matches.KeyValue(matches.AddKey(keys_[i]))});
    }
    matches.AddKey({Ref(match_number_)});
    const RelationPtr grouped = matches.Build(aggregates_);
    for (const auto& [name, value, literal] : measures.columns) {
      names.columns.push_back(
          {name, matches.Regroup(value, "MEASURES expression", match_.measures[0].expr->position)});
    }
    const plan::Query query = Materialize(scope_, grouped, names.columns);
    return {query.relation, NamesLike(names, query.columns)};
  }

 private:
  plan::Window::Output OverPartition(plan::AggregateCall call,
                                     std::vector<plan::SortKey> order) const {
    plan::Window::Output function{.call = std::move(call), .order_by = std::move(order)};
    for (const Typed& key : keys_) function.partition_by.push_back(PartitionKeyOf(scope_, key));
    return function;
  }

  // Ties are broken once, so that every later step sees the same order.
  RelationPtr NumberRows() {
    for (const ast::ExprPtr& key : match_.partition_by) keys_.push_back(Analyze(inner_, *key));
    std::vector<plan::SortKey> order;
    for (const ast::OrderItem& item : match_.order_by) {
      order.push_back(SortKeyOf(scope_, Analyze(inner_, *item.expr), item));
    }
    Windows windows({});
    place_ =
        windows.Add(scope_, OverPartition(plan::BuiltinAggregate("ROW_NUMBER", {}), order), kInt64);
    return windows.Build(input_.relation);
  }

  // In its own definition, a symbol names the current row.
  ExprPtr Definitions(Windows& neighbours) {
    const OwnCalls navigation = [&](const Scope& scope,
                                    const ast::Call& call) -> std::optional<Typed> {
      const std::string name = ToUpper(call.name.ToString());
      if ((name != "PREV" && name != "NEXT") || call.arguments.empty() ||
          call.arguments.size() > 2) {
        return std::nullopt;
      }
      Scope plain = scope;
      plain.own_calls = nullptr;
      const ExprPtr value = Analyze(plain, *call.arguments[0].value).expr;
      const int64_t offset =
          call.arguments.size() == 1 ? 1 : AnalyzeCount(scope_, *call.arguments[1].value, name);
      const auto shift =
          plan::BuiltinAggregate(name == "PREV" ? "LAG" : "LEAD", {value, plan::Int64(offset)});
      return Typed{neighbours.Add(scope_, OverPartition(shift, {{place_}}), value->type),
                   call.name.position()};
    };
    Exprs holds;
    for (const auto& [condition, symbol] : match_.definitions) {
      Names names = input_.names;
      names.ranges.push_back(input_.names.Aliased(symbol.name).ranges[0]);
      Scope scope = scope_.Inner(names, "DEFINE clause");
      scope.own_calls = &navigation;
      holds.push_back(AnalyzeCondition(scope, *condition));
    }
    return plan::StructOf(std::move(holds));
  }

  // Each symbol has columns of its own, so the columns that an aggregate uses tell its symbol.
  Names WithSymbols() {
    Names names = input_.names;
    for (const auto& [condition, symbol] : match_.definitions) {
      if (input_.names.FindRange(symbol.name) != nullptr) {
        throw error::At(symbol.position, "Pattern variable {} has the name of a table",
                        symbol.name);
      }
      std::vector<Column> columns;
      for (const NamedValue& output : input_.names.Outputs()) {
        columns.push_back(scope_.columns().New(output.value->type));
        symbol_columns_.push_back({columns.back(), output.value});
      }
      names.ranges.push_back(
          {symbol.name, std::make_shared<const Names>(NamesLike(input_.names, columns))});
    }
    return names;
  }

  Aggregates::Input RowsOfAggregate(const plan::ColumnIds& used, Position position) const {
    const size_t width = symbol_columns_.size() / match_.definitions.size();
    std::set<int64_t> symbols;
    for (size_t i = 0; i < symbol_columns_.size(); ++i) {
      if (used.contains(symbol_columns_[i].column.id)) symbols.insert(i / width);
    }
    if (symbols.empty()) return {plan::IsNotNull(Ref(row_number_)), Ref(row_number_)};
    if (symbols.size() > 1 || plan::Intersect(used, plan::OutputColumns(input_.relation))) {
      throw error::At(position,
                      "An aggregate in MEASURES may use the rows of only one pattern variable");
    }
    return {plan::Compare(plan::Operator::kEqual, Ref(symbol_), plan::Int64(*symbols.begin())),
            Ref(row_number_)};
  }

  ExprPtr Classifier() const {
    Exprs names;
    for (const auto& [condition, symbol] : match_.definitions)
      names.push_back(plan::Constant(Value::String(symbol.name)));
    return plan::Builtin("$SAFE_OFFSET", {plan::ArrayOf(kString, names), Ref(symbol_)}, kString);
  }

  std::optional<Typed> MeasureFunction(const Scope& scope, const ast::Call& call) const {
    const std::string name = ToUpper(call.name.ToString());
    const Position position = call.name.position();
    if (call.arguments.empty()) {
      if (name == "MATCH_NUMBER") return Typed{Ref(match_number_), position};
      if (name == "MATCH_ROW_NUMBER") return Typed{Ref(row_number_), position};
      if (name == "CLASSIFIER") return Typed{Classifier(), position};
    }
    if ((name != "FIRST" && name != "LAST") || call.arguments.size() != 1) return std::nullopt;
    const ExprPtr value =
        Analyze(AggregateArgumentScope(scope, name, position), *call.arguments[0].value).expr;
    auto choice =
        plan::BuiltinAggregate(name == "FIRST" ? "MIN_BY" : "MAX_BY", {value, Ref(row_number_)});
    choice.filter = RowsOfAggregate(plan::FreeColumns(value), position).filter;
    return Typed{scope.aggregates->Add(scope, choice, value->type), position};
  }

  Names Measures() {
    const Names names = WithSymbols();
    const OwnCalls own = std::bind_front(&MatchRecognizeAnalysis::MeasureFunction, this);
    aggregates_.input_rule = std::bind_front(&MatchRecognizeAnalysis::RowsOfAggregate, this);
    Scope scope = scope_.Inner(names, "MEASURES clause");
    scope.aggregates = &aggregates_;
    scope.own_calls = &own;
    Names measures;
    for (const auto& [expr, alias] : match_.measures)
      measures.columns.push_back({alias.name, Analyze(scope, *expr).expr});
    return measures;
  }

  bool UsesLongestMatch() const {
    bool longest = false;
    for (const auto& [value, name] : match_.options) {
      if (!EqualsIgnoreCase(name.name, "use_longest_match")) {
        throw error::At(name.position, "Unknown option: {}", name.name);
      }
      longest =
          AnalyzeConstant(scope_, *value, kBool, name.name).value_or(Value::Bool(false)).As<bool>();
    }
    return longest;
  }

  // The columns that the measures read, which must travel through the kernel.
  std::vector<plan::Computed> Carried(const Names& measures) {
    std::vector<plan::Computed> carried;
    const plan::ColumnIds inputs = plan::OutputColumns(input_.relation);
    plan::Definitions renamed;
    const auto carry = [&](ExprPtr& part) {
      plan::Visit(part, [&](const plan::Expr& expr) {
        const auto* column = expr.As<Column>();
        if (column == nullptr || renamed.contains(column->id)) return;
        const auto own =
            std::ranges::find(symbol_columns_, column->id, [](auto& c) { return c.column.id; });
        if (own == symbol_columns_.end() && !inputs.contains(column->id)) return;
        carried.push_back({scope_.columns().New(column->type),
                           own == symbol_columns_.end() ? Ref(*column) : own->value});
        renamed[column->id] = Ref(carried.back().column);
      });
      part = plan::Substitute(part, renamed);
    };
    for (auto& aggregate : aggregates_.calls) plan::ForEachExpr(aggregate.call, carry);
    for (const NamedValue& measure : measures.columns) {
      for (const plan::Computed& own : symbol_columns_) {
        if (!plan::FreeColumns(measure.value).contains(own.column.id)) continue;
        throw error::InvalidQuery("A pattern variable in MEASURES must be inside an aggregate: {}",
                                  measure.name);
      }
    }
    return carried;
  }

  RelationPtr MatchedRows(const RelationPtr& rows, const ExprPtr& symbols, Names& measures) {
    std::vector<plan::Computed> carried = Carried(measures);
    Exprs values;
    for (const plan::Computed& column : carried) values.push_back(column.value);
    const ExprPtr payload = plan::StructOf(values);
    plan::AggregateCall collect =
        plan::BuiltinAggregate("ARRAY_AGG", {plan::StructOf({symbols, payload})});
    collect.order_by = {{place_}};
    Aggregates partition;
    const ExprPtr all = partition.Add(scope_, collect, Type::ArrayOf(collect.arguments[0]->type));
    Grouping partitions(scope_, rows);
    for (Typed& key : keys_) key.expr = partitions.KeyValue(partitions.AddKey(key));
    const RelationPtr collected = partitions.Build(partition);
    for (NamedValue& measure : measures.columns) {
      measure.value = partitions.Regroup(measure.value, "MEASURES expression",
                                         match_.measures[0].expr->position);
    }

    const Column row = scope_.columns().New(
        Type::StructOf({{"", kInt64}, {"", kInt64}, {"", kInt64}, {"", payload->type}}));
    const ExprPtr matches =
        plan::Builtin("$MATCH_ROWS",
                      {all, CompileRowPattern(scope_, match_), plan::Bool(match_.overlapping),
                       plan::Bool(UsesLongestMatch())},
                      Type::ArrayOf(row.type));
    for (size_t i = 0; i < carried.size(); ++i)
      carried[i].value = plan::Field(plan::Field(Ref(row), 3), i);
    carried.insert(carried.end(), {{match_number_, plan::Field(Ref(row), 0)},
                                   {row_number_, plan::Field(Ref(row), 1)},
                                   {symbol_, plan::Field(Ref(row), 2)}});
    return plan::Extend(plan::Over({collected}, plan::Unnest{matches, row}), std::move(carried));
  }

  const Scope& scope_;
  const Rows& input_;
  const ast::MatchRecognize& match_;
  const Scope inner_;
  std::vector<Typed> keys_;
  ExprPtr place_;
  std::vector<plan::Computed> symbol_columns_;
  Aggregates aggregates_;
  const Column match_number_ = scope_.columns().New(kInt64);
  const Column row_number_ = scope_.columns().New(kInt64);
  const Column symbol_ = scope_.columns().New(kInt64);
};

}  // namespace

Rows ApplyMatchRecognize(const Scope& scope, const Rows& input, const ast::MatchRecognize& match) {
  return MatchRecognizeAnalysis(scope, input, match).Run();
}

}  // namespace dremlin::sql

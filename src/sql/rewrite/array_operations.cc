#include "sql/rewrite/array_operations.h"

#include "sql/plan/properties.h"
#include "sql/rewrite/passes.h"

namespace dremlin::sql {
namespace {

using namespace plan;

bool CanRepeat(const ExprPtr& expr) {
  constexpr size_t kMaxNodes = 500;
  return plan::IsRepeatable(expr, kMaxNodes);
}

// These ignore NULLs, and an engine can run them on the elements of an array.
bool RunsOnElements(const AggregateCall& call) {
  static const std::unordered_set<std::string_view> kNames{
      "$COUNT_STAR", "ANY_VALUE",   "AVG",        "BIT_AND", "BIT_OR", "BIT_XOR",    "COUNT",
      "COUNTIF",     "LOGICAL_AND", "LOGICAL_OR", "MAX",     "MIN",    "STRING_AGG", "SUM"};
  const std::string& name = call.signature->function->name();
  if (!kNames.contains(name) || !call.order_by.empty()) return false;
  if (call.distinct && (name == "STRING_AGG" || call.arguments[0]->type.is(kFloat64))) return false;
  if (call.signature->duckdb_spelling.empty() && call.arguments.size() > 1) return false;
  const auto is_plain = [](const ExprPtr& e) { return !HasSubquery(e) && !IsVolatile(e); };
  return std::ranges::all_of(call.arguments, is_plain) && (!call.filter || is_plain(call.filter));
}

// A Call of an aggregate's signature aggregates the elements of its first operand, which is an
// array without NULLs and not itself NULL.
ExprPtr AggregateOf(const Elements& elements, const Aggregate::Output& output,
                    ColumnFactory& columns) {
  const AggregateCall& call = output.call;
  ExprPtr value = call.arguments.empty() ? Bool(true) : call.arguments[0];
  if (call.filter) value = If(call.filter, value, Null(value->type));
  const Column element = columns.New(value->type);
  const Type type = Type::ArrayOf(element.type);
  ExprPtr values = elements.Values(value);
  if (call.distinct) {
    values = Builtin("$DISTINCT_ELEMENTS", {values}, type);
  } else if (!IsTrue(value)) {
    values = Make(type, ForEach{ForEach::kFilter, element}, {values, IsNotNull(Ref(element))});
  }
  if (call.signature->function->name() == "COUNT" || call.arguments.empty()) {
    return Coalesce({Builtin("ARRAY_LENGTH", {values}), Int64(0)});
  }
  Exprs operands = call.arguments;
  operands[0] = Coalesce({values, ArrayOf(element.type, {})});
  return Make(output.column.type, Call{call.signature}, std::move(operands));
}

// The value, if the relation is one row of aggregates over an array's elements.
ExprPtr OverAggregates(const Relation& relation, ExprPtr value, ColumnFactory& columns) {
  if (const auto* project = relation.As<Project>()) {
    for (const auto& [column, definition] : project->columns)
      value = LetIn(column, definition, value);
    return OverAggregates(*relation.inputs[0], value, columns);
  }
  const auto* aggregate = relation.As<Aggregate>();
  if (aggregate == nullptr || !HasAtMostOneRow(relation) ||
      !std::ranges::all_of(aggregate->aggregates, RunsOnElements, &Aggregate::Output::call)) {
    return nullptr;
  }
  const std::optional<Elements> elements = Elements::Of(*relation.inputs[0], columns);
  if (!elements || !CanRepeat(elements->array()) || FreeColumns(elements->array()).empty())
    return nullptr;
  for (const Aggregate::Output& output : aggregate->aggregates) {
    value = LetIn(output.column, AggregateOf(*elements, output, columns), value);
  }
  return value;
}

}  // namespace

Elements::Elements(const Unnest& unnest, ColumnFactory& columns)
    : columns_(&columns), array_(unnest.array), element_(unnest.element), offset_(unnest.offset) {}

std::optional<Elements> Elements::Of(const Relation& relation, ColumnFactory& columns) {
  if (relation.inputs.size() != 1) return std::nullopt;
  if (const auto* unnest = relation.As<Unnest>()) {
    if (!IsOneRow(*relation.inputs[0]) || unnest->outer) return std::nullopt;
    return Elements(*unnest, columns);
  }
  std::optional<Elements> elements = Of(*relation.inputs[0], columns);
  if (!elements) return std::nullopt;
  bool fits = false;
  if (const auto* project = relation.As<Project>()) {
    fits = std::ranges::all_of(project->columns, [&](const Computed& computed) {
      const ExprPtr value = Substitute(computed.value, elements->definitions_);
      return CanRepeat(elements->definitions_[computed.column.id] = value);
    });
  } else if (const auto* filter = relation.As<plan::Filter>()) {
    fits = !elements->limit_ && !HasSubquery(filter->condition);
    elements->Filter(filter->condition);
  } else if (const auto* sort = relation.As<Sort>()) {
    fits =
        elements->offset_ && !sort->keys[0].descending &&
        AreSame(Substitute(sort->keys[0].value, elements->definitions_), Ref(*elements->offset_));
  } else if (const auto* limit = relation.As<Limit>()) {
    constexpr int64_t kMaxBound = int64_t{1} << 40;
    fits = !elements->limit_ && limit->count > 0 && limit->count < kMaxBound &&
           limit->offset < kMaxBound;
    elements->limit_ = *limit;
  }
  return fits ? elements : std::nullopt;
}

void Elements::Filter(const ExprPtr& condition) {
  conditions_.push_back(Substitute(condition, definitions_));
}

bool Elements::UsesOffset(const ExprPtr& expr) const {
  return offset_ && FreeColumns(expr).contains(offset_->id);
}

ExprPtr Elements::Each(ForEach::Kind kind, const ExprPtr& array, const ExprPtr& body) const {
  if (kind == ForEach::kFilter ? IsTrue(body) : AreSame(body, Ref(element_))) return array;
  return Make(kind == ForEach::kFilter ? array->type : Type::ArrayOf(body->type),
              ForEach{kind, element_, UsesOffset(body) ? offset_ : std::nullopt}, {array, body});
}

ExprPtr Elements::Values(const ExprPtr& value) const {
  const auto limited = [&](const ExprPtr& array) {
    if (!limit_) return array;
    return Builtin("ARRAY_SLICE",
                   {array, Int64(limit_->offset), Int64(limit_->offset + limit_->count - 1)},
                   array->type);
  };
  const ExprPtr condition = And(conditions_);
  const ExprPtr result = Substitute(value, definitions_);
  if (!UsesOffset(result) || (IsTrue(condition) && !limit_)) {
    return Each(ForEach::kTransform, limited(Each(ForEach::kFilter, array_, condition)), result);
  }
  // Filtering renumbers the elements, so each takes its offset along.
  const ExprPtr pairs = Each(ForEach::kTransform, array_, StructOf({Ref(element_), Ref(*offset_)}));
  const Column pair = columns_->New(pairs->type.element());
  const Definitions unpaired{{element_.id, Field(Ref(pair), 0)},
                             {offset_->id, Field(Ref(pair), 1)}};
  const ExprPtr kept =
      Make(pairs->type, ForEach{ForEach::kFilter, pair}, {pairs, Substitute(condition, unpaired)});
  return Make(Type::ArrayOf(result->type), ForEach{ForEach::kTransform, pair},
              {limited(kept), Substitute(result, unpaired)});
}

ExprPtr AsArrayOperations(const Expr& subquery, ColumnFactory& columns) {
  const auto& [kind, relation, column] = *subquery.As<Subquery>();
  if (kind == Subquery::kScalar && HasAtMostOneRow(*relation)) {
    if (ExprPtr aggregated = OverAggregates(*relation, Ref(column), columns)) return aggregated;
  }
  const std::optional<Elements> elements = Elements::Of(*relation, columns);
  if (!elements) return nullptr;
  // An array that is the same for every row is better joined than searched each time.
  const ExprPtr& array = elements->array();
  constexpr size_t kMaxSearchedElements = 32;
  const auto* known = array->As<Value>();
  const bool is_short =
      known != nullptr && (known->is_null() || known->cell().size() <= kMaxSearchedElements);
  if (!is_short && FreeColumns(array).empty() &&
      (kind != Subquery::kArray || !FreeColumns(relation).empty())) {
    return nullptr;
  }
  if (kind == Subquery::kExists) {
    const ExprPtr length = Builtin("ARRAY_LENGTH", {elements->Values(Bool(true))});
    return Coalesce({Compare(Operator::kLess, Int64(0), length), Bool(false)});
  }
  const ExprPtr values = elements->Values(Ref(column));
  if (kind == Subquery::kArray) return Coalesce({values, ArrayOf(column.type, {})});
  if (kind == Subquery::kIn) return Builtin("$IN_ARRAY", {subquery.operands[0], values});
  return Builtin("$ONLY_ELEMENT", {values}, column.type);
}

}  // namespace dremlin::sql

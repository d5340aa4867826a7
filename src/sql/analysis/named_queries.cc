#include "sql/analysis/named_queries.h"

#include "base/ascii.h"
#include "base/limits.h"
#include "sql/analysis/coercion.h"

namespace dremlin::sql {
namespace {

// Whether the scan is reached through nothing but what works on each of its rows alone.
bool IsLinearIn(const plan::Relation& relation, int id) {
  if (const auto* scan = relation.As<plan::NamedQueryScan>()) return scan->id == id;
  if (const auto* join = relation.As<plan::Join>()) {
    const auto allows = [&](size_t side, plan::JoinKind outer) {
      return (join->kind == plan::JoinKind::kInner || join->kind == outer) &&
             IsLinearIn(*relation.inputs[side], id);
    };
    return allows(0, plan::JoinKind::kLeft) || allows(1, plan::JoinKind::kRight);
  }
  const bool is_row_wise = relation.As<plan::Project>() || relation.As<plan::Filter>() ||
                           relation.As<plan::Unnest>() || relation.As<plan::With>();
  return is_row_wise && IsLinearIn(*relation.inputs.back(), id);
}

const ast::SetOperation* BareSetOperation(const ast::Query& query) {
  if (!query.with.entries.empty() || !query.order_by.empty() || query.limit ||
      !query.pipes.empty()) {
    return nullptr;
  }
  const auto* inner = std::get_if<ast::QueryPtr>(&query.body);
  return inner != nullptr ? BareSetOperation(**inner) : std::get_if<ast::SetOperation>(&query.body);
}

ExprPtr NextIteration(const plan::Column& iteration) {
  const ExprPtr message = plan::Constant(
      Value::String(fmt::format("A recursive CTE has reached the maximum number of iterations: {}",
                                limits::kMaxRecursiveIterations)));
  return plan::If(plan::Compare(plan::Operator::kLess, plan::Ref(iteration),
                                plan::Int64(limits::kMaxRecursiveIterations)),
                  plan::Builtin("$ADD", {plan::Ref(iteration), plan::Int64(1)}),
                  plan::Builtin("ERROR", {message}));
}

}  // namespace

NamedQueries::NamedQueries(const Scope& outer, const ast::With& with)
    : scope_(outer), outer_(outer.named_queries), recursive_(with.recursive) {
  scope_.named_queries = this;
  for (const auto& [name, query] : with.entries) {
    if (std::ranges::any_of(entries_,
                            [&](auto& e) { return EqualsIgnoreCase(e.name, name.name); })) {
      throw error::At(name.position, "Duplicate alias {} for WITH subquery", name.name);
    }
    Declare(name.name).query = query.get();
  }
  for (Entry& entry : entries_) {
    if (entry.state == State::kPending) Analyze(entry);
  }
}

NamedQueries::Entry& NamedQueries::Declare(std::string name) {
  return entries_.emplace_back(
      Entry{.name = std::move(name), .definition = {++scope_.statement->named_queries}});
}

void NamedQueries::Add(std::string name, const Rows& rows) {
  Define(Declare(std::move(name)), rows);
}

void NamedQueries::Define(Entry& entry, const Rows& rows) {
  entry.relation = rows.relation;
  if (!entry.definition.recursive) {
    plan::Query query = Materialize(scope_, rows.relation, rows.names.Outputs());
    entry.relation = query.relation;
    entry.definition.columns = std::move(query.columns);
  }
  entry.shape = rows.names;
  entry.state = State::kDone;
  defined_.push_back(&entry);
}

void NamedQueries::Analyze(Entry& entry) {
  if (++depth_ > limits::kMaxQueryNesting) {
    throw error::ResourcesExceeded("Too many WITH queries refer to later ones");
  }
  const Entry* user = std::exchange(current_, &entry);
  entry.state = State::kAnalyzing;
  const ast::SetOperation* operation = recursive_ ? BareSetOperation(*entry.query) : nullptr;
  Define(entry, operation != nullptr ? AnalyzeUnion(entry, *operation)
                                     : AnalyzeRows(scope_.Uncorrelated(), *entry.query));
  current_ = user;
  --depth_;
}

// The last input may scan the union of the others.
Rows NamedQueries::AnalyzeUnion(Entry& entry, const ast::SetOperation& operation) {
  const Scope scope = scope_.Uncorrelated();
  std::vector<SetInput> inputs;
  for (const ast::QueryPtr& input :
       std::span(operation.inputs).first(operation.inputs.size() - 1)) {
    inputs.push_back({AnalyzeRows(scope, *input), input->position});
  }
  Rows base = inputs.size() == 1 ? inputs[0].rows : Combine(scope, operation.op, inputs);
  entry.shape = base.names;
  entry.state = State::kInRecursiveTerm;
  SetInput last{AnalyzeRows(scope, *operation.inputs.back()), operation.inputs.back()->position};
  if (entry.iteration) return Recurse(entry, operation.op, std::move(base), std::move(last));
  inputs.push_back(std::move(last));
  return Combine(scope, operation.op, std::move(inputs));
}

// A last column counts the iterations.
Rows NamedQueries::Recurse(Entry& entry, const ast::SetOperator& op, Rows base, SetInput step) {
  const Position position = step.position;
  if (op.kind != ast::SetOperator::kUnion || op.distinct) {
    throw error::At(position,
                    "A recursive query must have the form <base> UNION ALL <recursive term>");
  }
  if (!IsLinearIn(*step.rows.relation, entry.definition.id)) {
    throw error::At(position,
                    "A recursive reference may not be used under aggregation, DISTINCT, a window "
                    "function, ORDER BY, LIMIT, a set operation, an expression subquery or the "
                    "padded side of an outer join");
  }
  std::vector<SetInput> terms{{std::move(base), position}, std::move(step)};
  AlignColumns(op, terms);
  std::vector<NamedValue> first = entry.shape.Outputs();
  std::vector<NamedValue> next = terms[1].rows.names.Outputs();
  if (!std::ranges::equal(first, terms[0].rows.names.Outputs(), {}, &NamedValue::value,
                          &NamedValue::value)) {
    throw error::At(position,
                    "A recursive query must keep all the columns of its base term, in order");
  }
  plan::UnionAll all;
  for (size_t i = 0; i < first.size(); ++i) {
    const Typed value = next[i].AsTyped(position);
    const Type& type = first[i].value->type;
    if (!CoercionCost(value, type)) {
      throw error::At(position,
                      "Cannot coerce column {} of recursive term ({}) to column type in "
                      "non-recursive term ({})",
                      i + 1, value.type(), type);
    }
    next[i].value = Coerce(scope_, value, type);
  }
  first.push_back({"", plan::Int64(0)});
  next.push_back({"", NextIteration(*entry.iteration)});
  for (const NamedValue& column : first)
    all.columns.push_back(scope_.columns().New(column.value->type));
  const plan::Query start = Materialize(scope_, terms[0].rows.relation, first);
  const plan::Query repeat = Materialize(scope_, terms[1].rows.relation, next);
  all.input_columns = {start.columns, repeat.columns};
  entry.definition.columns = all.columns;
  entry.definition.recursive = true;
  return {plan::Over({start.relation, repeat.relation}, std::move(all)), entry.shape};
}

std::optional<Rows> NamedQueries::Scan(const ast::Identifier& name) {
  const auto entry = std::ranges::find_if(entries_, [&](const Entry& candidate) {
    return (recursive_ || candidate.state == State::kDone) &&
           EqualsIgnoreCase(candidate.name, name.name);
  });
  if (entry == entries_.end()) return outer_ != nullptr ? outer_->Scan(name) : std::nullopt;
  if (entry->state == State::kPending) Analyze(*entry);
  const bool is_recursive = entry->state != State::kDone;
  if (is_recursive && &*entry != current_) {
    throw error::At(name.position, "Unsupported WITH entry dependency cycle through {}", name.name);
  }
  if (entry->state == State::kAnalyzing || (is_recursive && entry->iteration)) {
    throw error::At(name.position,
                    "A recursive query must have the form <base> UNION ALL <recursive term>, with "
                    "one reference to {} in the recursive term and none in the base",
                    name.name);
  }
  plan::NamedQueryScan scan{entry->definition.id};
  std::vector<plan::Column> columns;
  for (const NamedValue& output : entry->shape.Outputs()) {
    columns.push_back(scope_.columns().New(output.value->type));
  }
  if (is_recursive) columns.push_back(entry->iteration.emplace(scope_.columns().New(kInt64)));
  for (const plan::Column& column : columns) scan.outputs.push_back({column, scan.outputs.size()});
  return Rows{plan::Over({}, std::move(scan)), NamesLike(entry->shape, columns)};
}

Rows NamedQueries::Enclose(Rows body) const {
  if (defined_.empty()) return body;
  plan::With with;
  std::vector<RelationPtr> inputs;
  for (const Entry* entry : defined_) {
    with.entries.push_back(entry->definition);
    inputs.push_back(entry->relation);
  }
  inputs.push_back(body.relation);
  return {plan::Over(std::move(inputs), std::move(with)), std::move(body.names)};
}

}  // namespace dremlin::sql

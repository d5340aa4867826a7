#include "sql/analysis/dml.h"

#include "base/ascii.h"
#include "base/overloaded.h"
#include "sql/analysis/coercion.h"
#include "sql/analysis/expression.h"
#include "sql/analysis/query.h"
#include "sql/plan/implication.h"
#include "sql/plan/properties.h"
#include "sql/plan/traversal.h"
#include "sql/syntax/parser.h"

namespace dremlin::sql {
namespace {

using ast::MergeClause;

// An assignment whose target has been followed `depth` names down.
struct PendingAssignment {
  const ast::Assignment* written;
  size_t depth;

  const ast::Identifier& name() const { return written->target.names[depth]; }
  bool is_complete() const { return depth == written->target.names.size(); }
};

class ChangeSet {
 public:
  ChangeSet(const Scope& scope, const ast::Dml& statement) : scope_(scope), statement_(statement) {
    const FoundTable table = scope.environment->FindTable(
        {.path = statement.table.ResourceParts(), .is_dml_target = true});
    target_ = ScanTable(scope, table);
    row_id_ = target_.names.pseudocolumns.back().value;
    target_.names.pseudocolumns.pop_back();
    fields_ = table.schema;
    declared_ = fields_.size();
    for (const NamedValue& column : target_.names.columns) old_values_.push_back(column.value);
    if (const auto index = FindField(table.pseudocolumns, "_PARTITIONTIME")) {
      fields_.push_back(table.pseudocolumns[*index]);
      old_values_.push_back(target_.names.pseudocolumns[*index].value);
    }
    alias_ = statement.alias ? statement.alias.name : statement.table.ResourceParts().back();
    target_.names = target_.names.Aliased(alias_);
  }

  Rows Of(const ast::Insert& insert) const {
    const std::vector<size_t> columns = InsertedColumns(insert);
    if (insert.query) {
      const Rows rows = AnalyzeRows(scope_, *insert.query);
      return Change(rows.relation, Inserted(columns, AssignAll(rows.names, columns)));
    }
    const Names none;
    const Scope scope = scope_.Inner(none, "INSERT VALUES");
    plan::Values values;
    for (const auto& row : insert.rows) values.rows.push_back(AssignRow(scope, row, columns));
    Exprs given;
    for (const ExprPtr& value : values.rows[0]) {
      given.push_back(plan::Ref(values.columns.emplace_back(scope.columns().New(value->type))));
    }
    return Change(plan::Over({}, std::move(values)), Inserted(columns, given));
  }

  Rows Of(const ast::Delete& removal) const {
    return Change(Filtered(target_, *removal.where), Deleted());
  }

  Rows Of(const ast::Update& update) const {
    Rows rows = target_;
    if (update.from) {
      rows = AnalyzeJoin(scope_, target_, {ast::JoinKind::kCross, nullptr, update.from});
    }
    return Change(Filtered(rows, *update.where),
                  Updated(scope_.Inner(rows.names, "UPDATE clause"), update));
  }

  // One join, in which each row takes the first clause that applies to it.
  Rows Of(const ast::Merge& merge) const {
    Rows source = AnalyzeFrom(scope_, *merge.source);
    const plan::Column has_source = scope_.columns().New(kBool);
    source.relation = plan::Extend(source.relation, {{has_source, plan::Bool(true)}});
    Names both = target_.names;
    both.Append(source.names, merge.source->position);
    const ExprPtr on = AnalyzeCondition(scope_.Inner(both, "MERGE ON clause"), *merge.on);

    const std::array<const Names*, 3> visible{&both, &source.names, &target_.names};
    const std::array matches{
        plan::And({plan::IsNotNull(row_id_), plan::IsNotNull(plan::Ref(has_source))}),
        plan::IsNull(row_id_), plan::IsNull(plan::Ref(has_source))};
    const plan::Column chosen = scope_.columns().New(kInt64);
    Exprs choice;
    std::vector<Exprs> cases(fields_.size() + 2);
    std::array<Exprs, 3> conditions;
    for (const MergeClause& clause : merge.clauses) {
      const Scope scope = scope_.Inner(*visible[clause.match], "WHEN clause");
      const ExprPtr number = plan::Int64(&clause - merge.clauses.data());
      const ExprPtr condition =
          clause.condition ? AnalyzeCondition(scope, *clause.condition) : plan::Bool(true);
      conditions[clause.match].push_back(condition);
      choice.insert(choice.end(),
                    {plan::If(matches[clause.match], condition, plan::Bool(false)), number});
      const Exprs change = MergeAction(scope, clause, source.names);
      for (size_t i = 0; i < cases.size(); ++i) {
        if (&clause != &merge.clauses.back()) {
          cases[i].push_back(plan::Compare(plan::Operator::kEqual, plan::Ref(chosen), number));
        }
        cases[i].push_back(change[i]);
      }
    }
    choice.push_back(plan::Null(kInt64));
    Exprs change;
    for (Exprs& operands : cases)
      change.push_back(plan::Make(operands.back()->type, plan::Operator::kCase, operands));
    const RelationPtr joined =
        plan::Over({plan::Where(target_.relation, MayMatter(on, conditions)), source.relation},
                   plan::Join{JoinKindOf(merge), on});
    const RelationPtr decided =
        plan::Extend(joined, {{chosen, plan::Make(kInt64, plan::Operator::kCase, choice)}});
    return Change(plan::Where(decided, plan::IsNotNull(plan::Ref(chosen))), change);
  }

 private:
  // A filter that keeps each target row that a clause may change or that may prevent an insert. It
  // is what lets a MERGE prune partitions. `conditions` are those of the clauses, by their match.
  ExprPtr MayMatter(const ExprPtr& on, const std::array<Exprs, 3>& conditions) const {
    const plan::ColumnIds columns = plan::OutputColumns(target_.relation);
    const auto about_target = [&](const Exprs& alternatives) {
      return plan::Implied(plan::Or(alternatives), [&](const ExprPtr& part) {
        return plan::Includes(columns, plan::FreeColumns(part)) && IsHarmless(part);
      });
    };
    const ExprPtr if_matched = conditions[MergeClause::kNotMatchedByTarget].empty()
                                   ? about_target(conditions[MergeClause::kMatched])
                                   : plan::Bool(true);
    return plan::Or({about_target(conditions[MergeClause::kNotMatchedBySource]),
                     plan::And({about_target({on}), if_matched})});
  }

  // Whether it may be tested on rows that the statement would not test it on. Arithmetic on dates
  // can fail only at the ends of the calendar, and is what partition filters are made of.
  static bool IsHarmless(const ExprPtr& condition) {
    bool uses_only_times = true;
    plan::Visit(condition, [&](const plan::Expr& part) {
      const auto* call = part.As<plan::Call>();
      uses_only_times &= part.As<Value>() != nullptr || part.type.is(kDate) ||
                         part.type.is(kDatetime) || part.type.is(kTimestamp) ||
                         (part.type.is(kBool) &&
                          (call == nullptr || call->signature->function->name() == "$IN_ARRAY"));
    });
    return !plan::HasSubquery(condition) && !plan::IsVolatile(condition) &&
           (uses_only_times || !plan::CanFail(condition));
  }

  static plan::JoinKind JoinKindOf(const ast::Merge& merge) {
    const auto has = [&](MergeClause::Match match) {
      return std::ranges::count(merge.clauses, match, &MergeClause::match) > 0;
    };
    if (has(MergeClause::kNotMatchedBySource)) {
      return has(MergeClause::kNotMatchedByTarget) ? plan::JoinKind::kFull : plan::JoinKind::kLeft;
    }
    return has(MergeClause::kNotMatchedByTarget) ? plan::JoinKind::kRight : plan::JoinKind::kInner;
  }

  Exprs MergeAction(const Scope& scope, const MergeClause& clause, const Names& source) const {
    return Match(
        clause.action, [&](const ast::Update& update) { return Updated(scope, update); },
        [&](const ast::Delete&) { return Deleted(); },
        [&](const ast::Insert& insert) {
          const std::vector<size_t> columns = InsertedColumns(insert);
          return Inserted(columns, insert.rows.empty() ? AssignAll(source, columns)
                                                       : AssignRow(scope, insert.rows[0], columns));
        });
  }

  static Rows Change(RelationPtr relation, const Exprs& values) {
    Rows rows{std::move(relation)};
    for (const ExprPtr& value : values) rows.names.columns.push_back({"", value});
    return rows;
  }

  RelationPtr Filtered(const Rows& rows, const ast::Expr& where) const {
    return plan::Where(rows.relation,
                       AnalyzeCondition(scope_.Inner(rows.names, "WHERE clause"), where));
  }

  ExprPtr DefaultOf(const Field& field) const {
    if (field.default_expression.empty()) return plan::Null(field.type());
    const Typed value =
        Analyze(scope_.Body(nullptr), *ParseExpressionText(field.default_expression));
    if (ExprPtr assigned = AssignTo(scope_, value, field)) return assigned;
    throw error::InvalidQuery("The default value of {} has type {}, not {}", field.name,
                              value.type(), field.type());
  }

  std::vector<size_t> InsertedColumns(const ast::Insert& insert) const {
    std::vector<size_t> columns;
    for (size_t i = 0; insert.columns.empty() && i < declared_; ++i) columns.push_back(i);
    for (const ast::Identifier& name : insert.columns) {
      const std::optional<size_t> index = FindField(fields_, name.name);
      if (!index) {
        throw error::At(name.position, "Column {} is not present in table {}", name.name,
                        statement_.table.ToString());
      }
      if (std::ranges::count(columns, *index) > 0) {
        throw error::At(name.position, "INSERT has columns with duplicate name: {}", name.name);
      }
      columns.push_back(*index);
    }
    return columns;
  }

  Exprs AssignAll(const Names& outputs, const std::vector<size_t>& columns) const {
    Schema fields;
    for (const size_t column : columns) fields.push_back(fields_[column]);
    return AssignOutputs(scope_, outputs, fields, statement_.position);
  }

  Exprs AssignRow(const Scope& scope, const std::vector<ast::ExprPtr>& row,
                  const std::vector<size_t>& columns) const {
    if (row.size() != columns.size()) {
      throw error::At(row[0]->position, "Inserted row has wrong column count; Has {}, expected {}",
                      row.size(), columns.size());
    }
    Exprs values;
    for (const ast::ExprPtr& written : row) {
      const Field& field = fields_[columns[values.size()]];
      const Typed value =
          written->As<ast::Default>() ? Typed{DefaultOf(field)} : Analyze(scope, *written);
      if (!values.emplace_back(AssignTo(scope, value, field))) {
        throw error::At(
            written->position,
            "Value has type {} which cannot be inserted into column {}, which has type {}",
            value.type(), field.name, field.type());
      }
    }
    return values;
  }

  Exprs Inserted(const std::vector<size_t>& columns, const Exprs& given) const {
    Exprs values(fields_.size());
    for (size_t i = 0; i < columns.size(); ++i) values[columns[i]] = given[i];
    for (size_t i = 0; i < values.size(); ++i) {
      if (!values[i]) values[i] = DefaultOf(fields_[i]);
    }
    values.insert(values.begin(), {plan::Null(kInt64), plan::Bool(false)});
    return values;
  }

  Exprs Deleted() const {
    Exprs values{row_id_, plan::Bool(true)};
    for (const Field& field : fields_) values.push_back(plan::Null(field.type()));
    return values;
  }

  Exprs Updated(const Scope& scope, const ast::Update& update) const {
    std::vector<PendingAssignment> pending;
    for (const ast::Assignment& assignment : update.assignments) {
      const auto& names = assignment.target.names;
      const bool has_alias = names.size() > 1 && EqualsIgnoreCase(names[0].name, alias_);
      pending.push_back({&assignment, has_alias ? size_t{1} : 0});
    }
    Exprs values = Assigned(scope, fields_, old_values_, pending);
    values.insert(values.begin(), {row_id_, plan::Bool(false)});
    return values;
  }

  // The values of a row's or a STRUCT's fields after the assignments into them.
  Exprs Assigned(const Scope& scope, const Schema& fields, Exprs values,
                 const std::vector<PendingAssignment>& assignments) const {
    std::map<size_t, std::vector<PendingAssignment>> by_field;
    for (const PendingAssignment& assignment : assignments) {
      const std::optional<size_t> index = FindField(fields, assignment.name().name);
      if (!index)
        throw error::At(assignment.name().position, "Unrecognized name: {}",
                        assignment.name().name);
      by_field[*index].push_back({assignment.written, assignment.depth + 1});
    }
    for (const auto& [index, inner] : by_field) {
      values[index] = AssignedField(scope, fields[index], values[index], inner);
    }
    return values;
  }

  ExprPtr AssignedField(const Scope& scope, const Field& field, const ExprPtr& old,
                        const std::vector<PendingAssignment>& assignments) const {
    const auto& [target, written] = *assignments.back().written;
    if (std::ranges::none_of(assignments, &PendingAssignment::is_complete)) {
      if (!old->type.is(kStruct)) {
        throw error::At(target.position(),
                        "UPDATE ... SET cannot set a field of a value with type {}", old->type);
      }
      Exprs parts;
      for (size_t i = 0; i < field.fields.size(); ++i) parts.push_back(plan::Field(old, i));
      const Value complaint = Value::String(fmt::format("Cannot set field of NULL {}", old->type));
      return plan::If(plan::IsNull(old),
                      plan::Builtin("ERROR", {plan::Constant(complaint)}, old->type),
                      plan::Make(old->type, plan::Operator::kMakeStruct,
                                 Assigned(scope, field.fields, parts, assignments)));
    }
    if (assignments.size() > 1) {
      throw error::At(target.position(), "Update item {} assigned more than once",
                      target.ToString());
    }
    const Typed value =
        written->As<ast::Default>() ? Typed{DefaultOf(field)} : Analyze(scope, *written);
    if (ExprPtr assigned = AssignTo(scope, value, field)) return assigned;
    throw error::At(written->position,
                    "Value of type {} cannot be assigned to {}, which has type {}", value.type(),
                    target.ToString(), field.type());
  }

  const Scope& scope_;
  const ast::Dml& statement_;
  Rows target_;
  std::string alias_;
  Schema fields_;  // The declared columns, and then any _PARTITIONTIME.
  size_t declared_ = 0;
  Exprs old_values_;
  ExprPtr row_id_;
};

}  // namespace

Rows AnalyzeChangeSet(const Scope& scope, const ast::Dml& statement) {
  const ChangeSet change_set(scope, statement);
  return std::visit([&](const auto& node) { return change_set.Of(node); }, statement.node);
}

Exprs AssignOutputs(const Scope& scope, const Names& outputs, const Schema& fields,
                    Position position) {
  const bool is_one_value = outputs.row_value && fields.size() == 1 &&
                            CoercionCost(outputs.row_value->AsTyped(position), fields[0].type());
  const std::vector<NamedValue> columns = is_one_value ? outputs.Outputs() : outputs.columns;
  if (columns.size() != fields.size()) {
    throw error::At(position, "Inserted row has wrong column count; Has {}, expected {}",
                    columns.size(), fields.size());
  }
  Exprs values;
  for (const Field& field : fields) {
    const Typed value = columns[values.size()].AsTyped(position);
    if (!values.emplace_back(AssignTo(scope, value, field))) {
      throw error::At(
          position,
          "Query column {} has type {} which cannot be inserted into column {}, which has type {}",
          values.size(), value.type(), field.name, field.type());
    }
  }
  return values;
}

}  // namespace dremlin::sql

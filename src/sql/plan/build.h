// Makes expressions and relations. An expression over constants is folded by the kernel that would
// run it; one that fails is left for the engine, which may never reach it.
#pragma once

#include <functional>
#include <string_view>

#include "sql/plan/relation.h"

namespace dremlin::sql::plan {

using Exprs = std::vector<ExprPtr>;

ExprPtr Constant(Value value);
ExprPtr Null(const Type& type);
ExprPtr Bool(bool value);
ExprPtr Int64(int64_t value);
ExprPtr Ref(const Column& column);
bool IsTrue(const ExprPtr& expr);

// The node with those operands, folded.
ExprPtr Make(Type type, decltype(Expr::node) node, Exprs operands);
// The same value under an equivalent type: other field names, or another collation.
ExprPtr Retype(const ExprPtr& expr, const Type& type);

// The signature of a built-in function that takes these operands as they are.
const functions::Signature& SignatureFor(std::string_view function, const Exprs& operands);
// A call of it. `type` is needed only if the signature's result is not concrete.
ExprPtr Builtin(std::string_view function, Exprs operands, const std::optional<Type>& type = {});
AggregateCall BuiltinAggregate(std::string_view function, Exprs arguments);
// The kernel that runs a call; its `run` is null if the engine has a spelling instead.
functions::Kernel KernelOfCall(const Expr& call);

ExprPtr And(Exprs conditions);
ExprPtr Or(Exprs conditions);
ExprPtr Not(ExprPtr condition);
ExprPtr IsNull(ExprPtr value);
ExprPtr IsNotNull(ExprPtr value);
ExprPtr Compare(Operator comparison, ExprPtr a, ExprPtr b);
ExprPtr If(ExprPtr condition, ExprPtr then, ExprPtr otherwise);
ExprPtr Coalesce(Exprs values);
ExprPtr ArrayOf(const Type& element, Exprs elements);
ExprPtr StructOf(Exprs fields);
ExprPtr Field(ExprPtr value, size_t index);

// `body`, where `column` stands for `value`, computed once if that matters.
ExprPtr LetIn(const Column& column, ExprPtr value, ExprPtr body);
using Body = std::function<ExprPtr(const ExprPtr&)>;
ExprPtr Bind(ColumnFactory& columns, ExprPtr value, const Body& body);
ExprPtr Transform(ColumnFactory& columns, ExprPtr array, const Body& body);

template <typename Node>
RelationPtr Over(std::vector<RelationPtr> inputs, Node node) {
  return std::make_shared<const Relation>(Relation{std::move(node), std::move(inputs)});
}
RelationPtr OneRow();
bool IsOneRow(const Relation& relation);
RelationPtr Where(RelationPtr input, ExprPtr condition);
RelationPtr Extend(RelationPtr input, std::vector<Computed> columns);

// Gathers expressions that must become columns.
class Projection {
 public:
  explicit Projection(ColumnFactory& columns) : columns_(columns) {}
  // An expression that already is a column stays that column.
  Column Add(const ExprPtr& value);
  RelationPtr Over(RelationPtr input) { return Extend(std::move(input), std::move(computed_)); }

 private:
  ColumnFactory& columns_;
  std::vector<Computed> computed_;
};

}  // namespace dremlin::sql::plan

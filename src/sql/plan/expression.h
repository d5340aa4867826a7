// Typed expressions. They are immutable and shared, so a rewrite builds new ones.
#pragma once

#include <memory>
#include <optional>
#include <variant>
#include <vector>

#include "functions/function.h"
#include "types/value.h"

namespace dremlin::sql::plan {

struct Expr;
struct Relation;
using ExprPtr = std::shared_ptr<const Expr>;
using RelationPtr = std::shared_ptr<const Relation>;

// Ids are unique within a statement, so a column of an outer query needs no other qualifier.
struct Column {
  int id = 0;
  Type type;
};

class ColumnFactory {
 public:
  Column New(Type type) { return {++last_id_, std::move(type)}; }

 private:
  int last_id_ = 0;
};

// A scalar function. The operands are the signature's arguments, the hidden ones included.
struct Call {
  const functions::Signature* signature;
  bool safe = false;
  std::shared_ptr<const js::Function> user_function;  // What a $JAVASCRIPT function runs.
};

// What engines do themselves, with BigQuery's meaning.
enum class Operator {
  kAnd,
  kOr,
  kNot,
  kIsNull,
  kEqual,
  kLess,
  kLessOrEqual,
  kNotDistinct,
  kIn,        // The value, then the candidates.
  kCase,      // Conditions and results in turn, then the result for no match.
  kCoalesce,  // Like kCase, it evaluates no more than it needs.
  kMakeArray,
  kMakeStruct,
};

// A field of the one operand.
struct GetField {
  size_t index;
};

// The second operand, in which `column` is the value of the first, computed once.
struct Let {
  Column column;
};

// Evaluates the second operand for each element of the first.
struct ForEach {
  enum Kind { kTransform, kFilter } kind;
  Column element;
  std::optional<Column> offset;
};

struct Subquery {
  enum Kind {
    kScalar,
    kExists,
    kArray,  // In the relation's order.
    kIn,     // Whether the one operand is among the values.
  } kind;
  RelationPtr relation;
  Column column;  // Unused by kExists.
};

struct Expr {
  Type type;
  std::variant<Value, Column, Call, Operator, GetField, Let, ForEach, Subquery> node;
  std::vector<ExprPtr> operands;

  template <typename Node>
  const Node* As() const {
    return std::get_if<Node>(&node);
  }
  bool Is(Operator op) const { return As<Operator>() != nullptr && *As<Operator>() == op; }
};

}  // namespace dremlin::sql::plan

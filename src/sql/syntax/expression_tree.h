// The syntax tree of names, types and expressions. Subtrees are shared, so copies are cheap.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "base/error.h"

namespace dremlin::sql::ast {

struct Expr;
struct Query;
using ExprPtr = std::shared_ptr<const Expr>;  // Null where an optional expression is absent.
using QueryPtr = std::shared_ptr<const Query>;

struct Identifier {
  std::string name;  // Empty where an optional one is absent.
  Position position;
  explicit operator bool() const { return !name.empty(); }
};

struct Path {
  std::vector<Identifier> names;

  Position position() const { return names.front().position; }
  std::string ToString() const;
  // The parts of the name of a dataset, table or routine, also where backticks hold several.
  std::vector<std::string> ResourceParts() const;
};

struct TypeName {
  Identifier name;                  // "INT64", "ARRAY", "STRUCT", "RANGE" and so on.
  std::vector<TypeName> parts;      // The element or the fields.
  std::string field_name;           // If this is a named field of a STRUCT.
  std::vector<int64_t> parameters;  // As in NUMERIC(10, 2).
  std::optional<std::string> collation;
};

struct AliasedExpr {
  ExprPtr expr;
  Identifier alias;
};

struct OrderItem {
  ExprPtr expr;
  bool descending = false;
  std::optional<bool> nulls_first;
};

enum class BoundKind {
  kUnboundedPreceding,
  kPreceding,
  kCurrentRow,
  kFollowing,
  kUnboundedFollowing
};

struct FrameBound {
  BoundKind kind = BoundKind::kCurrentRow;
  ExprPtr offset;
};

struct Frame {
  Position position;
  bool is_range = false;
  FrameBound start;
  FrameBound end;
};

struct Window {
  Identifier base;
  std::vector<ExprPtr> partition_by;
  std::vector<OrderItem> order_by;
  std::optional<Frame> frame;
};

struct Literal {
  enum Kind { kNull, kTrue, kFalse, kInteger, kFloat, kString, kBytes } kind;
  std::string text;  // Unescaped; a number may have a sign.
};

// DATE '2026-01-31', and the like.
struct TypedLiteral {
  TypeName type;
  std::string text;
};

struct Parameter {
  std::string name;  // Empty for "?".
  size_t index = 0;  // Of a "?", from 0.
};

struct SystemVariable {
  Path path;  // Its later names may be fields.
};

// An operator, under the name of its function, such as "$ADD".
struct Operation {
  std::string function;
  std::vector<ExprPtr> operands;
};

struct FieldAccess {
  ExprPtr value;
  Identifier field;
};

struct Subscript {
  ExprPtr value;
  std::string wrapper;  // "OFFSET", "SAFE_ORDINAL" and so on, or empty.
  ExprPtr index;
};

struct Argument {
  Identifier name;  // Of `name => value`.
  ExprPtr value;
};

enum class NullHandling { kDefault, kIgnore, kRespect };

struct Call {
  Path name;  // With any SAFE. prefix.
  std::vector<Argument> arguments;
  bool is_star = false;  // COUNT(*).
  bool is_chained = false;
  bool distinct = false;
  NullHandling null_handling = NullHandling::kDefault;
  std::vector<ExprPtr> group_by;
  ExprPtr having;  // HAVING MAX or MIN.
  bool having_max = false;
  std::vector<OrderItem> order_by;
  ExprPtr limit;
  std::optional<Window> over;
};

struct Cast {
  ExprPtr value;
  TypeName type;
  bool safe = false;
  ExprPtr format;
  ExprPtr zone;
};

struct Extract {
  ExprPtr part;
  ExprPtr value;
  ExprPtr zone;
};

struct Interval {
  ExprPtr value;
  Identifier part;
  Identifier to_part;
};

struct Case {
  ExprPtr value;
  std::vector<std::pair<ExprPtr, ExprPtr>> whens;
  ExprPtr otherwise;
};

// What IN or a quantified LIKE tests against: exactly one of the three.
struct Candidates {
  std::vector<ExprPtr> list;
  ExprPtr array;
  QueryPtr query;
};

struct In {
  ExprPtr value;
  Candidates candidates;
};

struct QuantifiedLike {
  ExprPtr value;
  bool negated = false;
  bool all = false;
  Candidates candidates;
};

struct Subquery {
  enum Kind { kScalar, kArray, kExists } kind;
  QueryPtr query;
};

struct ArrayConstructor {
  std::optional<TypeName> type;
  std::vector<ExprPtr> elements;
};

struct StructConstructor {
  std::optional<TypeName> type;
  std::vector<AliasedExpr> fields;
  bool is_tuple = false;  // (a, b), whose fields have no names.
};

struct WithExpression {
  std::vector<AliasedExpr> variables;
  ExprPtr body;
};

// TABLE name, as an argument of a table function.
struct TableArgument {
  Path name;
};

// The word DEFAULT, as a column's new value.
struct Default {};

struct Expr {
  Position position;
  std::variant<Literal, TypedLiteral, Path, Parameter, SystemVariable, Operation, FieldAccess,
               Subscript, Call, Cast, Extract, Interval, Case, In, QuantifiedLike, Subquery,
               ArrayConstructor, StructConstructor, WithExpression, TableArgument, Default>
      node;

  template <typename Node>
  const Node* As() const {
    return std::get_if<Node>(&node);
  }
};

template <typename Node>
ExprPtr MakeExpr(Position position, Node node) {
  return std::make_shared<const Expr>(Expr{position, std::move(node)});
}

}  // namespace dremlin::sql::ast

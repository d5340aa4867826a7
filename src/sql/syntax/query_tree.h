// The syntax tree of queries.
#pragma once

#include "sql/syntax/expression_tree.h"

namespace dremlin::sql::ast {

struct From;
using FromPtr = std::shared_ptr<const From>;

// A table, a WITH query, or a path to an array.
struct TablePath {
  Path name;
  ExprPtr as_of;  // FOR SYSTEM_TIME AS OF.
};

struct Unnest {
  ExprPtr array;
};

struct TableCall {
  Path name;
  std::vector<Argument> arguments;
};

enum class JoinKind { kComma, kCross, kInner, kLeft, kRight, kFull };

struct Join {
  JoinKind kind = JoinKind::kInner;
  FromPtr left;  // Null in a pipe.
  FromPtr right;
  ExprPtr on;
  std::vector<Identifier> using_columns;
};

struct Sample {
  ExprPtr percent;
};

struct Pivot {
  std::vector<AliasedExpr> aggregates;
  ExprPtr key;
  std::vector<AliasedExpr> values;
  Identifier alias;
};

struct Unpivot {
  struct Group {
    std::vector<Identifier> columns;
    ExprPtr label;
  };
  bool include_nulls = false;
  std::vector<Identifier> value_columns;
  Identifier name_column;
  std::vector<Group> groups;
  Identifier alias;
};

struct RowPattern {
  enum Kind { kSymbol, kSequence, kAlternatives, kRepetition, kStart, kEnd } kind = kSequence;
  Identifier symbol;
  std::vector<RowPattern> parts;
  ExprPtr at_least;
  ExprPtr at_most;  // Null for no bound.
  bool reluctant = false;
};

struct MatchRecognize {
  std::vector<ExprPtr> partition_by;
  std::vector<OrderItem> order_by;
  std::vector<AliasedExpr> measures;
  bool overlapping = false;  // AFTER MATCH SKIP TO NEXT ROW.
  RowPattern pattern;
  std::vector<AliasedExpr> definitions;
  std::vector<AliasedExpr> options;
  Identifier alias;
};

// What may follow a table in FROM, or stand as a pipe operator.
struct TableOperator {
  Position position;
  std::variant<Sample, Pivot, Unpivot, MatchRecognize> node;
};

struct From {
  Position position;
  std::variant<TablePath, Unnest, QueryPtr, TableCall, Join> node;
  Identifier alias;
  Identifier offset_alias;  // Present if WITH OFFSET is.
  std::vector<TableOperator> operators;
};

// `*` or `value.*`, with its EXCEPT and REPLACE.
struct Star {
  std::vector<Identifier> except;
  std::vector<AliasedExpr> replace;
};

struct SelectItem {
  Position position;
  ExprPtr expr;  // Null for a bare `*`.
  Identifier alias;
  std::optional<Star> star;
  std::optional<OrderItem> order;  // In a pipe's AGGREGATE; its expr is unused.
};

struct GroupingItem {
  enum Kind { kPlain, kRollup, kCube, kSets } kind = kPlain;
  Position position;
  std::vector<ExprPtr> exprs;       // Of kPlain: one, several in parentheses, or none for ().
  std::vector<GroupingItem> items;  // Of the other kinds.
  Identifier alias;                 // This and the order occur only in a pipe's AGGREGATE.
  std::optional<OrderItem> order;
};

struct NamedWindow {
  Identifier name;
  Window window;
};

struct Select {
  Position position;
  bool distinct = false;
  enum Shape { kColumns, kAsStruct, kAsValue } shape = kColumns;
  std::vector<SelectItem> items;
  FromPtr from;
  ExprPtr where;
  bool group_by_all = false;
  std::vector<GroupingItem> group_by;
  ExprPtr having;
  ExprPtr qualify;
  std::vector<NamedWindow> windows;
};

struct SetOperator {
  enum Kind { kUnion, kIntersect, kExcept } kind = kUnion;
  // How columns pair up: by position, or by name with this treatment of those that differ.
  enum Matching { kByPosition, kStrict, kInner, kLeft, kFull } matching = kByPosition;
  bool distinct = false;
  std::vector<Identifier> columns;  // BY (...) or ON (...).

  std::string ToString() const;
};

struct SetOperation {
  Position position;
  SetOperator op;
  std::vector<QueryPtr> inputs;  // In a pipe, all but the first.
};

struct With {
  struct Entry {
    Identifier name;
    QueryPtr query;
  };
  bool recursive = false;
  std::vector<Entry> entries;
};

struct Limit {
  ExprPtr count;
  ExprPtr offset;
};

namespace pipe {

// EXTEND, and WINDOW, which is the same for window functions only.
struct Extend {
  std::vector<SelectItem> items;
  std::vector<NamedWindow> windows;
};
struct Set {
  std::vector<AliasedExpr> assignments;
};
struct Drop {
  std::vector<Identifier> columns;
};
struct Rename {
  std::vector<std::pair<Identifier, Identifier>> columns;
};
struct As {
  Identifier alias;
};
struct Where {
  ExprPtr condition;
};
struct Aggregate {
  std::vector<SelectItem> aggregates;
  std::vector<GroupingItem> group_by;
  bool ordered = false;  // GROUP AND ORDER BY.
};
struct Distinct {};
struct OrderBy {
  std::vector<OrderItem> items;
};
struct Call {
  TableCall call;
  Identifier alias;
};

}  // namespace pipe

struct PipeOperator {
  Position position;
  std::variant<Select, pipe::Extend, pipe::Set, pipe::Drop, pipe::Rename, pipe::As, pipe::Where,
               pipe::Aggregate, pipe::Distinct, pipe::OrderBy, pipe::Call, Limit, Join,
               SetOperation, With, TableOperator>
      node;
};

struct Query {
  Position position;
  With with;
  std::variant<Select, SetOperation, QueryPtr, FromPtr> body;
  std::vector<OrderItem> order_by;
  std::optional<Limit> limit;
  std::vector<PipeOperator> pipes;
};

}  // namespace dremlin::sql::ast

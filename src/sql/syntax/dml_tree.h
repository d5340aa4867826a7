// The syntax tree of INSERT, UPDATE, DELETE and MERGE.
#pragma once

#include "sql/syntax/query_tree.h"

namespace dremlin::sql::ast {

struct Assignment {
  Path target;  // A column, or a field inside one.
  ExprPtr value;
};

struct Insert {
  std::vector<Identifier> columns;
  std::vector<std::vector<ExprPtr>> rows;
  QueryPtr query;  // Instead of rows.
};

struct Update {
  std::vector<Assignment> assignments;
  FromPtr from;
  ExprPtr where;
};

struct Delete {
  ExprPtr where;
};

struct MergeClause {
  Position position;
  enum Match { kMatched, kNotMatchedByTarget, kNotMatchedBySource } match = kMatched;
  ExprPtr condition;
  // An Insert has one row, or none for INSERT ROW.
  std::variant<Insert, Update, Delete> action;
};

struct Merge {
  FromPtr source;
  ExprPtr on;
  std::vector<MergeClause> clauses;
};

struct Dml {
  Position position;
  Path table;
  Identifier alias;
  std::variant<Insert, Update, Delete, Merge> node;
};

}  // namespace dremlin::sql::ast

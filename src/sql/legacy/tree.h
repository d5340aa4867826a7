// The syntax tree of legacy SQL.
#pragma once

#include "catalog/legacy_sql.h"
#include "sql/syntax/query_tree.h"

namespace dremlin::sql::legacy {

struct Expr;
struct Select;
using SelectPtr = std::shared_ptr<const Select>;

// A field or a table, with its dots and without its brackets.
using Name = ast::Identifier;

struct OrderItem {
  std::shared_ptr<const Expr> expr;
  bool descending = false;
};

struct Window {
  std::vector<Expr> partition_by;
  std::vector<OrderItem> order_by;
  std::optional<ast::Frame> frame;
};

// A function, or an operator under its symbol or words, as "+", "IN" and "CASE". A CASE has its
// conditions and results in turn, and then the result for no match.
struct Call {
  std::string function;  // In upper case.
  std::vector<Expr> arguments;
  bool is_star = false;
  bool distinct = false;
  std::optional<Window> over;
  std::optional<Name> within;  // The name is empty for WITHIN RECORD.
  SelectPtr subquery;          // Of IN, whose one argument is then the value.
};

struct Expr {
  Position position;
  std::variant<ast::Literal, Name, Call> node;

  template <typename Node>
  const Node* As() const {
    return std::get_if<Node>(&node);
  }
};

struct From;

struct Join {
  ast::JoinKind kind = ast::JoinKind::kInner;
  std::vector<From> sides;
  std::optional<Expr> on;
};

struct Union {
  std::vector<From> tables;
};

// FLATTEN, a table wildcard function or a JavaScript function.
struct TableCall {
  Name function;
  std::shared_ptr<const From> input;  // For a wildcard function, a prefix or a dataset.
  std::vector<Expr> arguments;
};

struct From {
  Position position;
  std::variant<Name, SelectPtr, Join, Union, TableCall> node;
  Name alias;
};

struct SelectItem {
  Position position;
  std::optional<Expr> expr;  // Absent for `*` and `prefix.*`.
  Name star_prefix;
  Name alias;
};

struct Select {
  Position position;
  std::vector<SelectItem> items;
  std::optional<From> from;
  std::optional<Expr> omit_record_if;
  std::optional<Expr> where;
  std::vector<Expr> group_by;
  bool rolls_up = false;
  std::optional<Expr> having;
  std::vector<OrderItem> order_by;
  std::optional<int64_t> limit;
};

struct Statement {
  Select query;
  bool ignores_case = false;
  std::vector<CodeResource> resources;
};

}  // namespace dremlin::sql::legacy

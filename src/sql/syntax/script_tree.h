// The syntax tree of scripts: every kind of statement, and the procedural language around them.
#pragma once

#include "sql/syntax/ddl_tree.h"

namespace dremlin::sql::ast {

struct Dml;
struct Statement;
using Statements = std::vector<Statement>;
using DmlPtr = std::shared_ptr<const Dml>;
using DdlPtr = std::shared_ptr<const Ddl>;

struct Declare {
  std::vector<Identifier> names;
  std::optional<TypeName> type;
  WrittenExpr value;
};

struct SetVariables {
  std::vector<Identifier> names;
  bool is_tuple = false;  // SET (a, b) = ...
  WrittenExpr value;
};

struct SetSystemVariable {
  Path name;
  WrittenExpr value;
};

struct Block {
  Statements body;
  bool has_handler = false;
  Statements handler;
};

// IF and CASE.
struct Conditional {
  struct Branch {
    WrittenExpr condition;
    Statements body;
  };
  WrittenExpr value;  // Of CASE value WHEN, which each condition is compared with.
  std::vector<Branch> branches;
  Statements otherwise;
};

// LOOP, WHILE and REPEAT.
struct Loop {
  WrittenExpr while_condition;
  WrittenExpr until_condition;
  Statements body;
};

struct ForIn {
  Identifier variable;
  QueryPtr query;
  std::string query_text;
  Statements body;
};

struct Jump {
  enum Kind { kBreak, kContinue, kReturn } kind = kReturn;
  // The `depth` of the loop or the block that it leaves or repeats.
  size_t target_depth = 0;
};

struct Raise {
  WrittenExpr message;  // Absent to raise the caught error again.
};

struct Assert {
  WrittenExpr condition;
  std::optional<std::string> description;
};

struct CallProcedure {
  Path name;
  std::vector<WrittenExpr> arguments;
};

struct ExecuteImmediate {
  struct Parameter {
    WrittenExpr value;
    Identifier name;
  };
  WrittenExpr sql;
  std::vector<Identifier> into;
  std::vector<Parameter> parameters;
};

enum class TransactionControl { kBegin, kCommit, kRollback };

struct Statement {
  Position position;
  std::string text;  // Empty if it holds other statements.
  size_t depth = 0;  // How many statements hold it.
  std::variant<QueryPtr, DmlPtr, DdlPtr, Assert, TransactionControl, Declare, SetVariables,
               SetSystemVariable, Block, Conditional, Loop, ForIn, Jump, Raise, CallProcedure,
               ExecuteImmediate>
      node;

  template <typename Node>
  const Node* As() const {
    return std::get_if<Node>(&node);
  }
};

}  // namespace dremlin::sql::ast

// The names that a table or a FROM clause makes visible.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "sql/analysis/typed.h"
#include "sql/syntax/expression_tree.h"

namespace dremlin::sql {

struct NamedValue {
  std::string name;  // Empty if anonymous.
  ExprPtr value;
  // A select item as written, so that a set operation or an INSERT can coerce a literal.
  std::optional<Typed> literal;

  Typed AsTyped(Position position) const { return literal.value_or(Typed{value, position}); }
};

struct Names;

// A table's alias.
struct RangeVariable {
  std::string name;
  std::shared_ptr<const Names> names;
};

struct Names {
  std::vector<NamedValue> columns;  // What `*` stands for.
  std::vector<NamedValue> pseudocolumns;
  std::vector<RangeVariable> ranges;
  // Set if each row is one value. The columns are then its fields, if it is a STRUCT.
  std::optional<NamedValue> row_value;

  static Names OfValueTable(NamedValue row);

  // The one value of a value table, or else the columns.
  std::vector<NamedValue> Outputs() const;
  // The row as one value.
  ExprPtr Row() const;
  const Names* FindRange(std::string_view name) const;
  // Null if no column or pseudocolumn has the name. Throws if different ones do.
  ExprPtr FindColumn(const ast::Identifier& name) const;

  // These names as another query sees them: under a new alias, if any, and with no literals.
  Names Aliased(const std::string& alias) const;
  // Throws if both have the same alias.
  void Append(const Names& other, Position position);
};

// The indexes of the columns with that name.
std::vector<size_t> IndexesOf(const std::vector<NamedValue>& columns, std::string_view name);

// A relation with the names of its columns.
struct Rows {
  RelationPtr relation;
  Names names;
};

// The name that an expression gives its column when it has no alias; often empty.
std::string ImplicitAlias(const ast::Expr& expr);

}  // namespace dremlin::sql

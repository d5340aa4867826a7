// The variables that a script, a session or one call of a procedure can see.
#pragma once

#include <string>
#include <unordered_map>
#include <vector>

#include "sql/syntax/expression_tree.h"
#include "warehouse/context.h"

namespace dremlin::warehouse::script {

struct Variable {
  Value value;
  // For a parameterized type such as STRING(10), which each new value must fit.
  std::optional<Field> parameterized;

  // A NULL of the type.
  static Variable OfType(const sql::ast::TypeName& type);
  const Type& type() const { return value.type(); }
  // Coerces the value to the variable's type, or throws.
  void Assign(const Context& context, const Value& new_value);
};

// Names match regardless of case.
class Variables {
 public:
  const Variable* Find(std::string_view name) const;
  // Throws "Undeclared variable".
  Variable& Get(const sql::ast::Identifier& name);
  void Declare(const sql::ast::Identifier& name, Variable variable);

  // Removes the variables that are declared during its life.
  class Scope {
   public:
    explicit Scope(Variables& variables) : variables_(variables), outer_(variables.names_.size()) {}
    Scope(const Scope&) = delete;
    Scope& operator=(const Scope&) = delete;
    ~Scope();

   private:
    Variables& variables_;
    size_t outer_;
  };

 private:
  std::unordered_map<std::string, Variable> by_name_;
  std::vector<std::string> names_;  // In order of declaration.
};

// A row of a result as a STRUCT.
Value RowValue(const Type& row_type, std::span<const ColumnView> columns, size_t row);
Type RowType(const Schema& schema);

}  // namespace dremlin::warehouse::script

#include "sql/analysis/names.h"

#include "base/ascii.h"
#include "sql/plan/properties.h"

namespace dremlin::sql {

Names Names::OfValueTable(NamedValue row) {
  Names names{.row_value = row};
  const Type& type = row.value->type;
  if (!type.is(kStruct)) names.columns.push_back(row);
  for (size_t i = 0; i < type.fields().size(); ++i) {
    names.columns.push_back({type.fields()[i].name, plan::Field(row.value, i)});
  }
  return names;
}

std::vector<NamedValue> Names::Outputs() const {
  return row_value ? std::vector{*row_value} : columns;
}

ExprPtr Names::Row() const {
  if (row_value) return row_value->value;
  std::vector<StructField> fields;
  Exprs values;
  for (const NamedValue& column : columns) {
    fields.push_back({column.name, column.value->type});
    values.push_back(column.value);
  }
  return plan::Make(Type::StructOf(std::move(fields)), plan::Operator::kMakeStruct,
                    std::move(values));
}

const Names* Names::FindRange(std::string_view name) const {
  for (const RangeVariable& range : ranges) {
    if (EqualsIgnoreCase(range.name, name)) return range.names.get();
  }
  return nullptr;
}

ExprPtr Names::FindColumn(const ast::Identifier& name) const {
  ExprPtr found;
  for (const auto* list : {&columns, &pseudocolumns}) {
    for (const NamedValue& column : *list) {
      if (!EqualsIgnoreCase(column.name, name.name)) continue;
      if (found) throw error::At(name.position, "Column name {} is ambiguous", name.name);
      found = column.value;
    }
  }
  return found;
}

Names Names::Aliased(const std::string& alias) const {
  Names result{columns, pseudocolumns, {}, row_value};
  for (NamedValue& column : result.columns) column.literal.reset();
  if (row_value) {
    result.row_value = {alias, row_value->value};
    if (!row_value->value->type.is(kStruct)) result.columns[0].name = alias;
  }
  if (!alias.empty()) result.ranges = {{alias, std::make_shared<const Names>(result)}};
  return result;
}

void Names::Append(const Names& other, Position position) {
  for (const RangeVariable& range : other.ranges) {
    if (FindRange(range.name) != nullptr) {
      throw error::At(position, "Duplicate table alias {} in the same FROM clause", range.name);
    }
    ranges.push_back(range);
  }
  columns.insert(columns.end(), other.columns.begin(), other.columns.end());
  pseudocolumns.insert(pseudocolumns.end(), other.pseudocolumns.begin(), other.pseudocolumns.end());
  row_value.reset();
}

std::vector<size_t> IndexesOf(const std::vector<NamedValue>& columns, std::string_view name) {
  std::vector<size_t> indexes;
  for (size_t i = 0; i < columns.size(); ++i) {
    if (EqualsIgnoreCase(columns[i].name, name)) indexes.push_back(i);
  }
  return indexes;
}

std::string ImplicitAlias(const ast::Expr& expr) {
  if (const auto* path = expr.As<ast::Path>()) return path->names.back().name;
  const auto* access = expr.As<ast::FieldAccess>();
  return access != nullptr ? access->field.name : "";
}

}  // namespace dremlin::sql

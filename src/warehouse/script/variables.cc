#include "warehouse/script/variables.h"

#include "base/ascii.h"
#include "base/limits.h"
#include "catalog/column_values.h"
#include "sql/analysis/analyze.h"
#include "warehouse/query/query.h"

namespace dremlin::warehouse::script {
namespace {

namespace ast = sql::ast;

constexpr int64_t kMaxVariableBytes = limits::kMebibyte;

// Returns whether there were any.
bool RemoveParameters(ast::TypeName& type) {
  bool had_any = !std::exchange(type.parameters, {}).empty();
  for (ast::TypeName& part : type.parts) had_any = RemoveParameters(part) || had_any;
  return had_any;
}

Value WithType(const Type& type, Cell cell) {
  return Value::Build(type, [&](Output out) { out.Set(cell); });
}

// Runs SELECT @value into a column of the variable's type.
Value Convert(Context context, const Value& value, const Variable& variable) {
  context.parameters =
      std::make_shared<const std::vector<QueryParameter>>(1, QueryParameter{"value", value});
  const ast::ExprPtr parameter = ast::MakeExpr({}, ast::Parameter{"value"});
  if (!variable.parameterized || context.dry_run) {
    return Evaluate(context, *parameter, variable.type());
  }
  const Schema column = {*variable.parameterized};
  const ast::Query query{.body = ast::Select{.items = {{.expr = parameter}}}};
  const std::shared_ptr<const Batch> row = PreparedQuery(context, query, &column).Run()->batch(0);
  return WithType(variable.type(), row->At(0, 0));
}

}  // namespace

Variable Variable::OfType(const ast::TypeName& type) {
  ast::TypeName plain = type;
  const bool is_parameterized = RemoveParameters(plain);
  Variable variable{Value::Null(sql::AnalyzeType(plain))};
  if (is_parameterized) variable.parameterized = sql::AnalyzeFieldType(type);
  return variable;
}

void Variable::Assign(const Context& context, const Value& new_value) {
  if (LogicalBytes(new_value.view(), 0, 1) > kMaxVariableBytes) {
    throw error::InvalidQuery("Script variable exceeded the size limit of {} bytes",
                              kMaxVariableBytes);
  }
  if (parameterized || !new_value.type().IsEquivalentTo(type())) {
    value = Convert(context, new_value, *this);
  } else {
    value = WithType(type(), new_value.cell());
  }
}

const Variable* Variables::Find(std::string_view name) const {
  if (by_name_.empty()) return nullptr;
  const auto found = by_name_.find(ToLower(name));
  return found == by_name_.end() ? nullptr : &found->second;
}

Variable& Variables::Get(const ast::Identifier& name) {
  const auto found = by_name_.find(ToLower(name.name));
  if (found == by_name_.end()) throw error::At(name.position, "Undeclared variable: {}", name.name);
  return found->second;
}

void Variables::Declare(const ast::Identifier& name, Variable variable) {
  const auto [entry, is_new] = by_name_.emplace(ToLower(name.name), std::move(variable));
  if (!is_new) throw error::At(name.position, "Variable '{}' redeclaration", name.name);
  names_.push_back(entry->first);
}

Variables::Scope::~Scope() {
  for (; variables_.names_.size() > outer_; variables_.names_.pop_back()) {
    variables_.by_name_.erase(variables_.names_.back());
  }
}

Value RowValue(const Type& row_type, std::span<const ColumnView> columns, size_t row) {
  return Value::Build(row_type, [&](Output out) {
    for (size_t i = 0; i < columns.size(); ++i) out.field(i).Set(Cell(columns[i], row));
  });
}

Type RowType(const Schema& schema) { return Field{.kind = kStruct, .fields = schema}.type(); }

}  // namespace dremlin::warehouse::script

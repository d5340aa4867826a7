#include "engine/duckdb/shared_json_walks.h"

#include "functions/json/path_list.h"
#include "sql/plan/build.h"
#include "sql/plan/traversal.h"

namespace dremlin::engine {
namespace {

using namespace sql::plan;
using functions::json::Dialect;
using functions::json::PathList;

struct Walk {
  ExprPtr document;
  std::vector<std::string> paths;  // As entries of a PathList.
  ExprPtr values;
};

// Empty unless the expression takes a scalar from a column, by a constant path.
std::string PathOf(const Expr& expr) {
  if (expr.As<Call>() == nullptr) return "";
  const std::string& function = expr.As<Call>()->signature->function->name();
  if (function != "JSON_VALUE" && function != "JSON_EXTRACT_SCALAR") return "";
  const Value* path = expr.operands[1]->As<Value>();
  if (!IsTrivial(expr.operands[0]) || path == nullptr || path->is_null()) return "";
  return PathList::Entry(path->As<std::string_view>(),
                         function == "JSON_VALUE" ? Dialect::kStandard : Dialect::kLegacy);
}

class Walks {
 public:
  // Finds the calls that every row needs.
  void Collect(const ExprPtr& expr) {
    if (std::string path = PathOf(*expr); !path.empty()) return Add(expr->operands[0], path);
    if (expr->As<Subquery>() != nullptr) return;
    const bool is_lazy = expr->As<ForEach>() != nullptr || expr->As<Let>() != nullptr ||
                         expr->Is(Operator::kCase) || expr->Is(Operator::kCoalesce) ||
                         expr->Is(Operator::kAnd) || expr->Is(Operator::kOr);
    for (const ExprPtr& operand : expr->operands) {
      Collect(operand);
      if (is_lazy) break;
    }
  }

  std::vector<Computed> Compute(const std::function<sql::plan::Column(const Type&)>& new_column) {
    constexpr size_t kMinPaths = 3;
    std::erase_if(walks_, [](const Walk& walk) { return walk.paths.size() < kMinPaths; });
    std::vector<Computed> columns;
    for (Walk& walk : walks_) {
      const Type type = Type::StructOf(std::vector<StructField>(walk.paths.size(), {"", kString}));
      const ExprPtr list = Constant(Value::String(fmt::to_string(fmt::join(walk.paths, ""))));
      columns.push_back({new_column(type), Builtin("$JSON_VALUES", {walk.document, list}, type)});
      walk.values = Ref(columns.back().column);
    }
    return columns;
  }

  ExprPtr Use(const ExprPtr& expr) const {
    return Replace(expr, [&](const ExprPtr& part) -> ExprPtr {
      if (part->As<Subquery>() != nullptr) return part;
      const std::string path = PathOf(*part);
      for (const Walk& walk : walks_) {
        const auto found = std::ranges::find(walk.paths, path);
        if (found != walk.paths.end() && AreSame(walk.document, part->operands[0])) {
          return Field(walk.values, found - walk.paths.begin());
        }
      }
      return nullptr;
    });
  }

 private:
  void Add(const ExprPtr& document, const std::string& path) {
    for (Walk& walk : walks_) {
      if (!AreSame(walk.document, document)) continue;
      if (std::ranges::count(walk.paths, path) > 0) return;
      if (walk.paths.size() < PathList::kMaxPaths) return walk.paths.push_back(path);
    }
    walks_.push_back({document, {path}});
  }

  std::vector<Walk> walks_;
};

}  // namespace

RelationPtr ShareJsonWalks(const Relation& relation, const ColumnIds& tested,
                           const std::function<sql::plan::Column(const Type&)>& new_column) {
  std::unordered_set<ExprPtr> apart;
  const auto* project = relation.As<Project>();
  for (const Computed& computed : project ? project->columns : relation.As<Aggregate>()->keys) {
    if (tested.contains(computed.column.id)) apart.insert(computed.value);
  }
  Walks walks;
  ForEachExpr(relation, [&](const ExprPtr& expr) {
    if (!apart.contains(expr)) walks.Collect(expr);
  });
  std::vector<Computed> values = walks.Compute(new_column);
  if (values.empty()) return nullptr;
  Relation shared{relation.node, {Extend(relation.inputs[0], std::move(values))}};
  ForEachExpr(shared, [&](ExprPtr& expr) {
    if (!apart.contains(expr)) expr = walks.Use(expr);
  });
  return std::make_shared<const Relation>(std::move(shared));
}

}  // namespace dremlin::engine

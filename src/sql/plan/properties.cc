#include "sql/plan/properties.h"

#include "base/overloaded.h"
#include "sql/plan/build.h"
#include "sql/plan/traversal.h"
#include "types/value_text.h"

namespace dremlin::sql::plan {
namespace {

bool Any(const ExprPtr& expr, bool (*test)(const Expr&)) {
  bool found = false;
  Visit(expr, [&](const Expr& part) { found = found || test(part); });
  return found;
}

bool IsVolatileCall(const Expr& expr) {
  const auto* call = expr.As<Call>();
  return call != nullptr &&
         (call->user_function || call->signature->function->has(functions::kVolatile));
}

// Pairs of columns that are bound at the same place in two expressions.
using Renaming = std::unordered_map<int, int>;

bool AreSame(const ExprPtr& a, const ExprPtr& b, Renaming& renaming) {
  if (a == b) return true;
  if (a->node.index() != b->node.index() || a->operands.size() != b->operands.size() ||
      !a->type.IsEquivalentTo(b->type) || a->type.HasCollation() != b->type.HasCollation()) {
    return false;
  }
  const bool same_node = Match(
      a->node,
      [&](const Value& value) {
        // Equal values can still differ, as 0.0 and -0.0 or two intervals do.
        return Compare(value.cell(), b->As<Value>()->cell()) == 0 &&
               ToLiteral(value.cell()) == ToLiteral(b->As<Value>()->cell());
      },
      [&](const Column& column) {
        return (renaming.contains(column.id) ? renaming[column.id] : column.id) ==
               b->As<Column>()->id;
      },
      [&](const Call& call) {
        // GROUP BY matches calls of a JavaScript function, although its value may vary.
        return call.signature == b->As<Call>()->signature && call.safe == b->As<Call>()->safe &&
               call.user_function == b->As<Call>()->user_function &&
               (call.user_function || !IsVolatileCall(*a));
      },
      [&](Operator op) { return b->Is(op); },
      [&](const GetField& field) { return field.index == b->As<GetField>()->index; },
      [&](const Let& let) {
        renaming[let.column.id] = b->As<Let>()->column.id;
        return true;
      },
      [&](const ForEach& each) {
        renaming[each.element.id] = b->As<ForEach>()->element.id;
        return each.kind == b->As<ForEach>()->kind && !each.offset;
      },
      [&](const Subquery& subquery) {
        const Subquery& other = *b->As<Subquery>();
        return subquery.relation == other.relation && subquery.kind == other.kind &&
               subquery.column.id == other.column.id;
      });
  return same_node && std::ranges::equal(a->operands, b->operands,
                                         [&](auto& x, auto& y) { return AreSame(x, y, renaming); });
}

using ColumnUser = std::function<void(const Column&)>;

void ForEachOwnColumn(const Relation& relation, const ColumnUser& use) {
  const auto use_all = [&](const auto& outputs) {
    for (const auto& output : outputs) use(output.column);
  };
  std::visit(
      [&]<typename Node>(const Node& node) {
        if constexpr (requires { node.outputs; }) {
          use_all(node.outputs);
        } else if constexpr (std::is_same_v<Node, Project>) {
          use_all(node.columns);
        } else if constexpr (requires { node.columns; }) {
          std::ranges::for_each(node.columns, use);
        } else if constexpr (std::is_same_v<Node, Unnest>) {
          use(node.element);
          if (node.offset) use(*node.offset);
        } else if constexpr (std::is_same_v<Node, Aggregate>) {
          use_all(node.keys);
          use_all(node.aggregates);
          use_all(node.groupings);
        } else if constexpr (std::is_same_v<Node, Window>) {
          use_all(node.functions);
        }
      },
      relation.node);
}

// Ids are unique, so a column is free if it is used anywhere and defined nowhere.
class FreeColumnFinder {
 public:
  void Add(const ExprPtr& expr) {
    if (const auto* column = expr->As<Column>()) used_.insert(column->id);
    if (const auto* let = expr->As<Let>()) defined_.insert(let->column.id);
    if (const auto* each = expr->As<ForEach>()) {
      defined_.insert({each->element.id, each->offset.value_or(each->element).id});
    }
    if (const auto* subquery = expr->As<Subquery>()) Add(subquery->relation);
    for (const ExprPtr& operand : expr->operands) Add(operand);
  }

  void Add(const RelationPtr& relation) {
    ForEachOwnColumn(*relation, [&](const Column& column) { defined_.insert(column.id); });
    ForEachExpr(*relation, [&](const ExprPtr& expr) { Add(expr); });
    for (const RelationPtr& input : relation->inputs) Add(input);
  }

  template <typename Root>
  static ColumnIds Of(const Root& root) {
    FreeColumnFinder finder;
    finder.Add(root);
    std::erase_if(finder.used_, [&](int id) { return finder.defined_.contains(id); });
    return std::move(finder.used_);
  }

 private:
  ColumnIds used_;
  ColumnIds defined_;
};

}  // namespace

bool IsTrivial(const ExprPtr& expr) {
  return expr->As<Value>() != nullptr || expr->As<Column>() != nullptr ||
         (expr->As<GetField>() != nullptr && IsTrivial(expr->operands[0]));
}

bool IsNegativeZero(const Value& value) {
  return value.type().is(kFloat64) && !value.is_null() && value.As<double>() == 0 &&
         std::signbit(value.As<double>());
}

bool IsVolatile(const ExprPtr& expr) { return Any(expr, IsVolatileCall); }

bool HasSubquery(const ExprPtr& expr) {
  return expr->As<Subquery>() != nullptr || std::ranges::any_of(expr->operands, HasSubquery);
}

size_t NodeCount(const ExprPtr& expr) {
  size_t nodes = 0;
  Visit(expr, [&](const Expr&) { ++nodes; });
  return nodes;
}

bool IsRepeatable(const ExprPtr& expr, size_t max_nodes) {
  return NodeCount(expr) <= max_nodes && !HasSubquery(expr) && !IsVolatile(expr);
}

bool CanFail(const ExprPtr& expr) {
  return Any(expr, [](const Expr& part) {
    if (part.As<Call>() == nullptr || part.As<Call>()->safe) return false;
    const functions::Kernel kernel = KernelOfCall(part);
    return kernel.run != nullptr && kernel.can_fail;
  });
}

bool AreSame(const ExprPtr& a, const ExprPtr& b) {
  Renaming renaming;
  return a == b || (a && b && AreSame(a, b, renaming));
}

bool AreSame(const std::vector<SortKey>& a, const std::vector<SortKey>& b) {
  return std::ranges::equal(a, b, [](const SortKey& x, const SortKey& y) {
    return x.descending == y.descending && x.nulls_first == y.nulls_first &&
           AreSame(x.value, y.value);
  });
}

bool AreSame(const AggregateCall& a, const AggregateCall& b) {
  return a.signature == b.signature && a.user_function == b.user_function &&
         a.distinct == b.distinct && AreSame(a.filter, b.filter) &&
         AreSame(a.order_by, b.order_by) &&
         std::ranges::equal(a.arguments, b.arguments,
                            [](auto& x, auto& y) { return x->type == y->type && AreSame(x, y); });
}

std::vector<ExprPtr> Conjuncts(const ExprPtr& condition) {
  if (!condition->Is(Operator::kAnd)) return {condition};
  std::vector<ExprPtr> conjuncts;
  for (const ExprPtr& operand : condition->operands) {
    std::ranges::move(Conjuncts(operand), std::back_inserter(conjuncts));
  }
  return conjuncts;
}

ColumnIds FreeColumns(const ExprPtr& expr) { return FreeColumnFinder::Of(expr); }
ColumnIds FreeColumns(const RelationPtr& relation) { return FreeColumnFinder::Of(relation); }

bool Intersect(const ColumnIds& a, const ColumnIds& b) {
  return std::ranges::any_of(a, [&](int id) { return b.contains(id); });
}

bool Includes(const ColumnIds& all, const ColumnIds& some) {
  return std::ranges::all_of(some, [&](int id) { return all.contains(id); });
}

std::vector<Type> ColumnTypes(const Query& query) {
  std::vector<Type> types;
  for (const Column& column : query.columns) types.push_back(column.type);
  return types;
}

void ForEachOutput(const Relation& relation, const ColumnUser& use) {
  ForEachOwnColumn(relation, use);
  if (relation.As<With>() != nullptr) {
    ForEachOutput(*relation.inputs.back(), use);
  } else if (relation.As<Aggregate>() == nullptr && relation.As<UnionAll>() == nullptr) {
    for (const RelationPtr& input : relation.inputs) ForEachOutput(*input, use);
  }
}

ColumnIds OutputColumns(const RelationPtr& relation) {
  ColumnIds ids;
  ForEachOutput(*relation, [&](const Column& column) { ids.insert(column.id); });
  return ids;
}

bool HasAtMostOneRow(const Relation& relation) {
  if (const auto* values = relation.As<Values>()) return values->rows.size() <= 1;
  if (const auto* aggregate = relation.As<Aggregate>()) {
    return aggregate->keys.empty() && aggregate->grouping_sets.size() <= 1;
  }
  if (relation.As<Limit>() != nullptr && relation.As<Limit>()->count <= 1) return true;
  const bool adds_no_rows = relation.As<Project>() || relation.As<Filter>() ||
                            relation.As<Window>() || relation.As<Sort>() || relation.As<Limit>() ||
                            relation.As<With>();
  return adds_no_rows && HasAtMostOneRow(*relation.inputs.back());
}

}  // namespace dremlin::sql::plan

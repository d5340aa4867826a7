#include "sql/plan/table_reads.h"

#include "base/overloaded.h"
#include "sql/plan/build.h"
#include "sql/plan/implication.h"
#include "sql/plan/properties.h"
#include "sql/plan/traversal.h"

namespace dremlin::sql::plan {
namespace {

void AddConjuncts(Exprs& conditions, const ExprPtr& condition) {
  for (const ExprPtr& conjunct : Conjuncts(condition)) {
    if (!HasSubquery(conjunct) && !IsVolatile(conjunct)) conditions.push_back(conjunct);
  }
}

Exprs Only(const Exprs& conditions, const ColumnIds& columns) {
  Exprs kept;
  for (const ExprPtr& condition : conditions) {
    const ExprPtr implied = Implied(
        condition, [&](const ExprPtr& part) { return Includes(columns, FreeColumns(part)); });
    if (!IsTrue(implied)) AddConjuncts(kept, implied);
  }
  return kept;
}

size_t Depth(const ExprPtr& expr) {
  size_t deepest = 0;
  for (const ExprPtr& operand : expr->operands) deepest = std::max(deepest, Depth(operand));
  return deepest + 1;
}

// Substitution can double a condition at each level, and dropping one only prunes less.
Exprs Rewritten(const Exprs& conditions, const Definitions& definitions) {
  constexpr size_t kMaxGrowth = 1000;
  constexpr size_t kMaxDeepenedDepth = 40;
  Exprs rewritten;
  for (const ExprPtr& condition : conditions) {
    const ExprPtr result = Substitute(condition, definitions);
    if (Depth(result) > std::max(Depth(condition), kMaxDeepenedDepth)) continue;
    if (NodeCount(result) <= NodeCount(condition) + kMaxGrowth) AddConjuncts(rewritten, result);
  }
  return rewritten;
}

// A filter on one side of `a = b` holds for the other side too.
void AddEquivalents(Exprs& conditions, const ExprPtr& join_condition) {
  const Exprs known = conditions;
  for (const ExprPtr& equality : Conjuncts(join_condition)) {
    if (!equality->Is(Operator::kEqual)) continue;
    for (const size_t side : {0, 1}) {
      const auto* column = equality->operands[side]->As<Column>();
      const ExprPtr& other = equality->operands[1 - side];
      if (column == nullptr || other->As<Column>() == nullptr || column->type.is(kFloat64))
        continue;
      for (const ExprPtr& condition : known) {
        if (FreeColumns(condition) != ColumnIds{column->id}) continue;
        conditions.push_back(Substitute(condition, {{column->id, other}}));
      }
    }
  }
}

// Carries conditions down to the scans.
class ReadFinder {
 public:
  std::vector<TableRead> TakeReads() { return std::move(reads_); }

  void Walk(const RelationPtr& relation, Exprs conditions) {
    ForEachExpr(*relation, [&](const ExprPtr& expr) { WalkSubqueries(expr); });
    std::visit([&](const auto& node) { Pass(node, relation, std::move(conditions)); },
               relation->node);
  }

 private:
  // Each use of a named query is followed until this many have been, and after that one use each.
  static constexpr size_t kMaxFollowedUses = 10'000;

  struct NamedQuery {
    const With::Entry* entry;
    RelationPtr relation;
    bool is_read_whole = false;
  };

  void WalkSubqueries(const ExprPtr& expr) {
    if (const auto* subquery = expr->As<Subquery>()) Walk(subquery->relation, {});
    for (const ExprPtr& operand : expr->operands) WalkSubqueries(operand);
  }

  void Pass(const Scan& scan, const RelationPtr& relation, const Exprs& conditions) {
    reads_.push_back({&scan, Only(conditions, OutputColumns(relation))});
  }

  void Pass(const Values& /*values*/, const RelationPtr& /*relation*/, const Exprs& /*all*/) {}

  void Pass(const Project& project, const RelationPtr& relation, const Exprs& conditions) {
    Definitions definitions;
    for (const Computed& computed : project.columns)
      definitions[computed.column.id] = computed.value;
    Walk(relation->inputs[0], Rewritten(conditions, definitions));
  }

  void Pass(const Filter& filter, const RelationPtr& relation, Exprs conditions) {
    AddConjuncts(conditions, filter.condition);
    Walk(relation->inputs[0], std::move(conditions));
  }

  // A comparison with a constant rejects the NULLs that an outer join pads with.
  static bool RejectsNull(const ExprPtr& condition) {
    const bool compares = condition->Is(Operator::kEqual) || condition->Is(Operator::kLess) ||
                          condition->Is(Operator::kLessOrEqual);
    return (compares && std::ranges::all_of(condition->operands, IsTrivial)) ||
           (condition->Is(Operator::kIn) && IsTrivial(condition->operands[0]) &&
            condition->operands[0]->As<Value>() == nullptr);
  }

  void Pass(const Join& join, const RelationPtr& relation, const Exprs& conditions) {
    for (const size_t side : {0, 1}) {
      const JoinKind keeps_side = side == 0 ? JoinKind::kLeft : JoinKind::kRight;
      const bool is_padded = join.kind != JoinKind::kInner && join.kind != keeps_side;
      const bool is_preserved = join.kind == JoinKind::kFull || join.kind == keeps_side;
      Exprs passed = conditions;
      if (is_padded) std::erase_if(passed, std::not_fn(RejectsNull));
      if (!is_preserved) {
        AddConjuncts(passed, join.condition);
        AddEquivalents(passed, join.condition);
      }
      const RelationPtr& input = relation->inputs[side];
      Walk(input, passed.empty() ? passed : Only(passed, OutputColumns(input)));
    }
  }

  void Pass(const Aggregate& aggregate, const RelationPtr& relation, const Exprs& conditions) {
    Definitions definitions;
    ColumnIds keys;
    for (const Computed& key : aggregate.keys) {
      definitions[key.column.id] = key.value;
      keys.insert(key.column.id);
    }
    const bool passes = aggregate.grouping_sets.empty() && !keys.empty();
    Walk(relation->inputs[0], passes ? Rewritten(Only(conditions, keys), definitions) : Exprs{});
  }

  void Pass(const Window& window, const RelationPtr& relation, Exprs conditions) {
    for (const Window::Output& function : window.functions) {
      ColumnIds keys;
      for (const ExprPtr& key : function.partition_by) {
        if (const auto* column = key->As<Column>()) keys.insert(column->id);
      }
      conditions = Only(conditions, keys);
    }
    Walk(relation->inputs[0], std::move(conditions));
  }

  void Pass(const Limit& limit, const RelationPtr& relation, const Exprs& conditions) {
    if (limit.count == kBarrierLimit && limit.offset == 0)
      return Walk(relation->inputs[0], conditions);
    Walk(relation->inputs[0], limit.count == 0 ? Exprs{Bool(false)} : Exprs{});
  }

  void Pass(const UnionAll& all, const RelationPtr& relation, const Exprs& conditions) {
    for (size_t input = 0; input < relation->inputs.size(); ++input) {
      Definitions definitions;
      for (size_t i = 0; i < all.columns.size(); ++i) {
        definitions[all.columns[i].id] = Ref(all.input_columns[input][i]);
      }
      Walk(relation->inputs[input], Rewritten(conditions, definitions));
    }
  }

  void Pass(const With& with, const RelationPtr& relation, Exprs conditions) {
    for (size_t i = 0; i < with.entries.size(); ++i) {
      named_[with.entries[i].id] = {&with.entries[i], relation->inputs[i]};
    }
    Walk(relation->inputs.back(), std::move(conditions));
  }

  void Pass(const NamedQueryScan& scan, const RelationPtr& /*relation*/, const Exprs& conditions) {
    NamedQuery& query = named_.at(scan.id);
    if (query.is_read_whole) return;
    query.is_read_whole = query.entry->recursive || ++followed_uses_ > kMaxFollowedUses;
    Definitions definitions;
    for (const Scan::Output& output : scan.outputs) {
      definitions[output.column.id] = Ref(query.entry->columns[output.index]);
    }
    Walk(RelationPtr(query.relation),
         query.is_read_whole ? Exprs{} : Rewritten(conditions, definitions));
  }

  template <typename Node>
    requires std::is_same_v<Node, Unnest> || std::is_same_v<Node, Sort>
  void Pass(const Node& /*node*/, const RelationPtr& relation, Exprs conditions) {
    Walk(relation->inputs[0], std::move(conditions));
  }

  std::vector<TableRead> reads_;
  std::unordered_map<int, NamedQuery> named_;
  size_t followed_uses_ = 0;
};

}  // namespace

RelationPtr BehindBarrier(RelationPtr relation) {
  return Over({std::move(relation)}, Limit{kBarrierLimit});
}

std::vector<TableRead> TableReads(const Query& query) {
  ReadFinder finder;
  finder.Walk(query.relation, {});
  return finder.TakeReads();
}

}  // namespace dremlin::sql::plan

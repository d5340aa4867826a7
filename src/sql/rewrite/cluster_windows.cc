// ST_CLUSTERDBSCAN as ordinary windows. The first row of a partition computes the clusters of all,
// and is unnested into one messenger row for each, which a last window pairs with its addressee.
// Giving every row the whole list would take quadratic space.
#include "sql/rewrite/passes.h"

namespace dremlin::sql {
namespace {

using namespace plan;

bool IsClustering(const Window::Output& function) {
  return function.call.signature->function->name() == "ST_CLUSTERDBSCAN";
}

RelationPtr WithClusters(RelationPtr relation, const Window::Output& function,
                         ColumnFactory& columns) {
  const auto add = [&](auto node) { relation = Over({relation}, std::move(node)); };
  const Column row = columns.New(kInt64);
  add(Window{{{row, BuiltinAggregate("ROW_NUMBER", {}), false, function.partition_by,
               function.order_by}}});

  const Column clusters = columns.New(Type::ArrayOf(kInt64));
  Exprs arguments = function.call.arguments;
  arguments.push_back(Ref(row));
  const ExprPtr reach = If(Compare(Operator::kEqual, Ref(row), Int64(1)),
                           Int64(std::numeric_limits<int64_t>::max()), Int64(0));
  const Frame frame{true, {FrameBound::kCurrentRow}, {FrameBound::kFollowing, reach}};
  add(Window{{{clusters, BuiltinAggregate("$CLUSTERS", arguments), false, function.partition_by,
               std::vector<SortKey>{{Ref(row)}}, frame}}});

  const Column cluster = columns.New(kInt64);
  const Column offset = columns.New(kInt64);
  add(Unnest{Ref(clusters), cluster, offset, /*outer=*/true});
  const ExprPtr addressee = Coalesce({Builtin("$ADD", {Ref(offset), Int64(1)}), Ref(row)});
  Exprs pair = function.partition_by;
  pair.push_back(addressee);
  add(Window{{{function.column, BuiltinAggregate("MAX", {Ref(cluster)}), false, pair}}});
  return Where(relation, Compare(Operator::kEqual, addressee, Ref(row)));
}

}  // namespace

RelationPtr ExpandClustering(const Relation& window, ColumnFactory& columns) {
  Window others = *window.As<Window>();
  if (std::erase_if(others.functions, IsClustering) == 0) return nullptr;
  RelationPtr relation = window.inputs[0];
  if (!others.functions.empty()) {
    relation = Over({relation}, std::move(others));
    if (RelationPtr counted = CountRangeFrames(*relation, columns)) relation = std::move(counted);
  }
  for (const Window::Output& function : window.As<Window>()->functions) {
    if (IsClustering(function)) relation = WithClusters(relation, function, columns);
  }
  return relation;
}

}  // namespace dremlin::sql

// The single rewrites. Unless it takes a whole query, each looks at one node whose parts are
// already rewritten, and returns null if it does not apply.
#pragma once

#include "sql/plan/build.h"

namespace dremlin::sql {

// A named query that is used once takes the place of its scan, and one never used is dropped.
plan::RelationPtr InlineNamedQueries(const plan::RelationPtr& relation);
plan::RelationPtr PruneColumns(const plan::Query& query);

// A subquery over just an array's elements becomes operations on the array, row by row.
plan::ExprPtr AsArrayOperations(const plan::Expr& subquery, plan::ColumnFactory& columns);
plan::ExprPtr AsPlainSubquery(const plan::Expr& subquery, plan::ColumnFactory& columns);
// An engine runs a subquery for every row, also where its branch of a CASE is not taken. There its
// outer columns become NULL, on which next to nothing fails.
plan::ExprPtr GuardSubqueries(const plan::Expr& choice);
// An engine runs a subquery once for outer rows that are equal, as a month and 30 days are. So a
// subquery that uses an outer INTERVAL is made to use its text too.
plan::RelationPtr SeparateIntervals(const plan::Relation& relation, plan::ColumnFactory& columns);

plan::RelationPtr AsPlainJoin(const plan::Relation& join, plan::ColumnFactory& columns);
// Engines have no window function that gives each row its own part of one result.
plan::RelationPtr ExpandClustering(const plan::Relation& window, plan::ColumnFactory& columns);
// Engines get RANGE offsets wrong on keys other than INT64: they overflow, or split peers.
plan::RelationPtr CountRangeFrames(const plan::Relation& window, plan::ColumnFactory& columns);
// Neighbouring inputs of a UNION ALL that are rows of constants become one.
plan::RelationPtr MergeConstantRows(const plan::Relation& all, plan::ColumnFactory& columns);

}  // namespace dremlin::sql

// The GoogleSQL queries that FugueSQL's operations on data frames stand for.
#pragma once

#include <span>

#include "sql/fugue/script.h"

namespace dremlin::sql::fugue {

// What later steps call the step at that index, whether or not it has a name of its own.
std::string StepName(size_t index);

ast::FromPtr Table(ast::Path name);
ast::QueryPtr AllOf(const ast::FromPtr& frame);
ast::QueryPtr CountOf(const ast::FromPtr& frame);

// The first rows of each partition.
ast::QueryPtr Take(const ast::FromPtr& frame, ast::ExprPtr count,
                   std::vector<ast::ExprPtr> partition_by = {},
                   std::vector<ast::OrderItem> order_by = {});
ast::QueryPtr SampleRows(const ast::FromPtr& frame, ast::ExprPtr count);
// Each row has that chance, unlike with TABLESAMPLE, which picks blocks.
ast::QueryPtr SamplePercent(const ast::FromPtr& frame, const ast::ExprPtr& percent);

// Gives the frame to each outermost SELECT that has no FROM.
ast::QueryPtr WithDefaultFrom(const ast::Query& query, const ast::FromPtr& frame);

// One query, in which the steps are WITH entries around `query`.
ast::QueryPtr Fuse(std::span<const Step> steps, ast::QueryPtr query);

}  // namespace dremlin::sql::fugue

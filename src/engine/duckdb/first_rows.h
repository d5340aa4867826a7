// Finds the first row of each partition without sorting all rows.
#pragma once

#include "sql/plan/properties.h"

namespace dremlin::engine {

// Where a filter keeps only ROW_NUMBER() = 1, an aggregate takes the place of the window.
sql::plan::RelationPtr PickFirstRows(
    const sql::plan::Query& query, const std::function<sql::plan::Column(const Type&)>& new_column);

}  // namespace dremlin::engine

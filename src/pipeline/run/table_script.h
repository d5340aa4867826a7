// The SQL that builds a table or a view.
#pragma once

#include <string>
#include <vector>

#include "catalog/table.h"
#include "pipeline/project/graph.h"

namespace dremlin::pipeline {

using Statements = std::vector<std::string>;

// Whether it has nothing but comments.
bool IsBlank(std::string_view sql);

// With the action's pre- and post-operations around them, as one script.
std::string TableScript(const Action& action, bool is_incremental, const Statements& statements);

// `existing` may be null.
Statements Replacement(const Action& action, const Table* existing);

std::string IncrementalQuery(const Action& action);
// A script that has the pre-operations and ends in the incremental query.
std::string IncrementalQueryScript(const Action& action);
bool HandlesSchemaChange(const Action& action);
// `incoming` is the incremental query's schema, if the action handles changes, or else the table's.
// Throws for a change that onSchemaChange forbids.
Statements Increment(const Action& action, const Schema& existing, const Schema& incoming);

}  // namespace dremlin::pipeline

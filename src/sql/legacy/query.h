// The analysis of each part of a legacy query.
#pragma once

#include "sql/legacy/expression.h"

namespace dremlin::sql::legacy {

inline constexpr size_t kMaxUnionTables = 1'000;

// A flat result has a row for each repeated value, and so may have only one chain of them.
enum class Output { kNested, kFlat };

Records AnalyzeSelect(Source& source, const Select& select, Output output = Output::kNested);
// The query that gives what TOP does; absent if the SELECT list has no TOP.
std::optional<Select> ExpandTop(const Select& select);

Records AnalyzeFrom(Source& source, const From& from);
Records AnalyzeTable(Source& source, const Name& name);
// "project:dataset.table" as the environment takes it.
std::vector<std::string> TablePath(const std::string& name);
Records AnalyzeTableCall(Source& source, const TableCall& call);
bool IsWildcardCall(const From& from);
bool IsRowFunctionCall(const From& from);

// UNION ALL by name. A field that a table lacks is NULL there.
Records Unite(const Scope& scope, std::vector<Records> tables, Position position);

// Lets each aggregate see every value of its arguments once, however they are repeated. Those that
// read no field, such as COUNT(*), see the elements of `counted`.
void FlattenForAggregates(const Scope& scope, Records& input, Pending& pending,
                          const ExprPtr& counted);

}  // namespace dremlin::sql::legacy

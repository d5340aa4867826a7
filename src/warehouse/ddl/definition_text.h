// The CREATE statement that would make an object again.
#pragma once

#include <string>

#include "catalog/catalog.h"

namespace dremlin::warehouse::ddl {

// With its parameters, as in ARRAY<STRING(10)>.
std::string TypeText(const Field& field);
// "INT64", "ANY TYPE", "TABLE<x INT64>" and so on.
std::string TypeText(const RoutineArgument& argument);
// "IN", "OUT", "INOUT" or empty.
std::string_view ModeText(const RoutineArgument& argument);

std::string DefinitionText(const Dataset& dataset);
std::string DefinitionText(const Table& table);
std::string DefinitionText(const Routine& routine);
std::string DefinitionText(const Index& index, const TableName& table);

}  // namespace dremlin::warehouse::ddl

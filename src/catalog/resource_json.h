// Datasets, tables and routines as REST resources. ApplyJson sets all that a client may write, and
// clears what the resource leaves out; it keeps the name and what only SQL or the server sets.
#pragma once

#include "base/json_fields.h"
#include "catalog/dataset.h"
#include "catalog/routine.h"
#include "catalog/table.h"

namespace dremlin {

Json ReferenceJson(const DatasetName& name);
Json ReferenceJson(const TableName& name);
Json ReferenceJson(const RoutineName& name);
// `project` applies if the reference names none.
DatasetName DatasetNameFromJson(const JsonFields& reference, std::string_view project);
TableName TableNameFromJson(const JsonFields& reference, std::string_view project);

// It changes with every committed change.
std::string Etag(const Metadata& metadata);
// The description, friendly name, labels, times and etag, and the fields that are only kept.
Json MetadataJson(const Metadata& metadata);
void ApplyJson(Metadata& metadata, const JsonFields& json,
               std::initializer_list<std::string_view> kept_fields);

Json ResourceJson(const Dataset& dataset);
void ApplyJson(Dataset& dataset, const JsonFields& json);

Json ResourceJson(const Table& table);
void ApplyJson(Table& table, const JsonFields& json);
// The partitioning and clustering alone, which job configurations spell as tables do.
void ApplyLayoutJson(Table& table, const JsonFields& json);

Json ResourceJson(const RowAccessPolicy& policy, const TableName& table);

Json ResourceJson(const Routine& routine);
void ApplyJson(Routine& routine, const JsonFields& json);

}  // namespace dremlin

// The options that say how files are read, between SQL and REST's ExternalDataConfiguration.
#pragma once

#include "warehouse/ddl/option_value.h"

namespace dremlin::warehouse::ddl {

// Returns whether it is such an option.
bool ApplyFileOption(const OptionValue& option, Json& configuration);

// Adds what follows from the rest of the statement, and checks that nothing required is missing.
// `hive_columns` is the list of WITH PARTITION COLUMNS.
void CompleteFileOptions(Json& configuration, bool has_schema,
                         const std::optional<Schema>& hive_columns);

KeptOptions FileOptionsOf(const Json& configuration);

}  // namespace dremlin::warehouse::ddl

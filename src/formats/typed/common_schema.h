// The one schema of several files that each carry their own.
#pragma once

#include "types/schema.h"

namespace dremlin::formats {

// Adds the fields that `common` lacks, and widens the others so that they hold the values of both.
// Throws if no type does.
void Widen(Schema& common, const Schema& other);

// Gives BigQuery's type to the columns that no file has a type for.
void SettleUntyped(Schema& schema);

// Throws if a text of the file would be parsed as the type that another file gave its column.
void RefuseTextAsOtherType(const Schema& own, const Schema& common);

}  // namespace dremlin::formats

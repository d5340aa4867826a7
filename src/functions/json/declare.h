// The parts of the JSON family.
#pragma once

#include "functions/library.h"

namespace dremlin::functions::json {

void DeclareExtractors(Library& library);
void DeclareAccessors(Library& library);
void DeclareConverters(Library& library);
void DeclareConstructors(Library& library);
void DeclareMutators(Library& library);

}  // namespace dremlin::functions::json

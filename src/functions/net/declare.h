// The groups of NET functions. Each is declared in the file of the same name.
#pragma once

#include "functions/library.h"

namespace dremlin::functions {

void DeclareAddresses(Library& library);
void DeclareHosts(Library& library);

}  // namespace dremlin::functions

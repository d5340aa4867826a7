// The groups of encryption functions. Each is declared in the file of the same name.
#pragma once

#include "functions/library.h"

namespace dremlin::functions {

void DeclareKeyFunctions(Library& library);
void DeclareAeadFunctions(Library& library);

}  // namespace dremlin::functions

// The parts of the mathematical family.
#pragma once

#include "functions/library.h"

namespace dremlin::functions {

void DeclareArithmetic(Library& library);
void DeclareBitOperations(Library& library);
void DeclareNumberCasts(Library& library);
void DeclareRounding(Library& library);
void DeclareElementaryFunctions(Library& library);
void DeclareDistances(Library& library);

}  // namespace dremlin::functions

// The families of built-in functions. Each is declared in the declare.cc of its folder.
#pragma once

namespace dremlin::functions {

class Library;

void DeclareOperators(Library& library);
void DeclareMathFunctions(Library& library);
void DeclareStringFunctions(Library& library);
void DeclareTimeFunctions(Library& library);
void DeclareArrayFunctions(Library& library);
void DeclareJsonFunctions(Library& library);
void DeclareHashFunctions(Library& library);
void DeclareNetFunctions(Library& library);
void DeclareEncryptionFunctions(Library& library);
void DeclareGeographyFunctions(Library& library);
void DeclareAggregateFunctions(Library& library);
void DeclareWindowFunctions(Library& library);

}  // namespace dremlin::functions

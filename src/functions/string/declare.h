// The groups of string functions. Each is declared in the file of the same name.
#pragma once

#include "functions/library.h"

namespace dremlin::functions {

void DeclareLengths(Library& library);
void DeclareSlicing(Library& library);
void DeclareJoining(Library& library);
void DeclareSubstringSearch(Library& library);
void DeclareLike(Library& library);
void DeclareRegexpFunctions(Library& library);
void DeclareLetterCase(Library& library);
void DeclareCodePoints(Library& library);
void DeclareConversions(Library& library);
void DeclareSimilarity(Library& library);
void DeclareFormat(Library& library);
void DeclareTextSearch(Library& library);
void DeclareTextAnalysis(Library& library);
void DeclareTfIdf(Library& library);
void DeclareIdentifiers(Library& library);

}  // namespace dremlin::functions

#include "functions/json/declare.h"

#include "functions/families.h"

namespace dremlin::functions {

void DeclareJsonFunctions(Library& library) {
  library.BeginFamily("JSON");
  json::DeclareExtractors(library);
  json::DeclareAccessors(library);
  json::DeclareConverters(library);
  json::DeclareConstructors(library);
  json::DeclareMutators(library);
}

}  // namespace dremlin::functions

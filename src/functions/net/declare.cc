#include "functions/net/declare.h"

#include "functions/families.h"

namespace dremlin::functions {

void DeclareNetFunctions(Library& library) {
  library.BeginFamily("Net");
  DeclareAddresses(library);
  DeclareHosts(library);
}

}  // namespace dremlin::functions

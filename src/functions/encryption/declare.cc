#include "functions/encryption/declare.h"

#include "functions/families.h"

namespace dremlin::functions {

void DeclareEncryptionFunctions(Library& library) {
  library.BeginFamily("Encryption");
  DeclareKeyFunctions(library);
  DeclareAeadFunctions(library);
}

}  // namespace dremlin::functions

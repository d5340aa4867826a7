#include "functions/families.h"

namespace dremlin::functions {

void DeclareEncryptionFunctions(Library& /*library*/) {}

}  // namespace dremlin::functions

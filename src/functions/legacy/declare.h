// The kernels of legacy SQL that no GoogleSQL function has. sql/legacy gives them their names.
#pragma once

namespace dremlin::functions {

class Library;

void DeclareLegacyKernels(Library& library);

}  // namespace dremlin::functions

// Unguessable names for jobs, uploads and temporary files.
#pragma once

#include <string>

namespace dremlin {

// Bytes from a cryptographically secure generator.
std::string RandomBytes(size_t count);

// 32 hexadecimal digits.
std::string RandomId();

}  // namespace dremlin

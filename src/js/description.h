// The JSON that tells a worker's runtime (worker/runtime.js) what to run.
#pragma once

#include <string>

#include "js/function.h"

namespace dremlin::js {

std::string Describe(const Definition& definition);
std::string DescribeScript(const Code& script);

}  // namespace dremlin::js

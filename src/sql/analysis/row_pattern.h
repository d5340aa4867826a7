// Compiles the PATTERN of MATCH_RECOGNIZE.
#pragma once

#include "sql/analysis/scope.h"

namespace dremlin::sql {

// The steps that functions::MatchRows takes. Symbols are numbered by their definitions.
ExprPtr CompileRowPattern(const Scope& scope, const ast::MatchRecognize& match);

}  // namespace dremlin::sql

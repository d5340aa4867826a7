// Compiles a project with Dataform's own @dataform/core, in a JavaScript worker.
#pragma once

#include <stop_token>
#include <string>

#include "base/json_fields.h"
#include "pipeline/project/folder.h"

namespace dremlin::pipeline {

struct Compilation {
  std::string graph_text;  // Dataform's CompiledGraph, as its command line prints it.
  Json errors;             // Each has a file, a message and, if it is known, a line.

  // Throws the errors, if there are any.
  Json CheckedGraph() const;
};

// Throws if one of the members that replace the project's settings is malformed: vars,
// schemaSuffix, databaseSuffix, tablePrefix, defaultDatabase, defaultSchema, defaultLocation and
// assertionSchema.
void CheckOverrides(const JsonFields& overrides);

Compilation Compile(const ProjectFolder& project, const JsonFields& overrides,
                    const std::stop_token& stop = {});

}  // namespace dremlin::pipeline

// The texts that are built into the program.
#pragma once

#include <string_view>

#include "pipeline/project/folder.h"

namespace dremlin::pipeline {

std::string_view DataformCoreBundle();
std::string_view CompilerScript();
std::string_view DocsPageTemplate();
// Without workflow_settings.yaml, which names the project.
FileTexts StarterDefinitions();

}  // namespace dremlin::pipeline

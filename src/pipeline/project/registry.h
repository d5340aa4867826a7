// The projects that a data folder knows by name. It keeps nothing in memory, so a command may
// register a project while a server holds the folder.
#pragma once

#include <filesystem>
#include <functional>
#include <string>
#include <vector>

#include "base/json_fields.h"
#include "pipeline/project/folder.h"

namespace dremlin::pipeline {

// In the data folder.
inline constexpr std::string_view kPipelinesFolder = "pipelines";

// Throws unless the name of a pipeline or a schedule has only letters, digits, '_' and '-'.
void CheckName(std::string_view kind, std::string_view name);

struct Pipeline {
  std::string name;
  std::string project;  // Of its jobs; if empty, the one that its settings name.
  std::string origin;   // "folder", "git" or "upload".
  std::filesystem::path folder;
};

// It leaves out the folder.
Json PipelineJson(const Pipeline& pipeline);

class Registry {
 public:
  explicit Registry(const std::filesystem::path& data_folder);

  std::vector<Pipeline> List() const;
  std::optional<Pipeline> Find(const std::string& name) const;
  Pipeline Get(const std::string& name) const;

  // Registers the pipeline's folder where it lies.
  Pipeline Link(const Pipeline& pipeline, bool replace) const;
  // Registers a folder of the registry's own, which `fill` is given empty.
  Pipeline Create(const Pipeline& pipeline, bool replace,
                  const std::function<void(const ProjectFolder&)>& fill) const;
  // A linked folder stays as it is.
  void Remove(const std::string& name) const;

 private:
  std::filesystem::path root_;
};

}  // namespace dremlin::pipeline

// The temporary tables and functions of a script or a session.
#pragma once

#include <map>
#include <memory>

#include "warehouse/changes/definitions.h"

namespace dremlin::warehouse::ddl {

class Temporaries {
 public:
  // The full name of a table that is about to be created, which no temporary table hides. The
  // first temporary name makes the dataset that holds them.
  TableName NameNewTable(const Context& context, const std::vector<std::string>& path,
                         bool is_temporary);
  const DatasetName& EnsureDataset(const Context& context);
  std::optional<DatasetName> dataset() const;

  // Function names match regardless of case.
  DdlOperation CreateFunction(Routine function, IfExists if_exists);
  RoutinePtr FindFunction(std::string_view name) const;
  // Returns whether there was one.
  bool DropFunction(std::string_view name);

 private:
  std::shared_ptr<TemporaryDataset> dataset_;
  std::map<std::string, RoutinePtr> functions_;
};

}  // namespace dremlin::warehouse::ddl

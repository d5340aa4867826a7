// The key=value folders of Hive's layout, as columns.
#pragma once

#include "formats/file_source.h"
#include "types/value.h"

namespace dremlin::formats {

struct HivePartitions {
  Schema keys;
  std::vector<std::vector<Value>> values;  // For each file, one for each key.
};

// A key that is a field of `schema` has that field's type.
HivePartitions FindHivePartitions(const std::vector<SourceFile>& files, const HiveOptions& options,
                                  const Schema& schema = {});

}  // namespace dremlin::formats

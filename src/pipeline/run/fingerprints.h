// Remembers what each table was built from, so that --changed can leave it alone.
#pragma once

#include <filesystem>
#include <map>
#include <mutex>
#include <optional>
#include <string>

#include "pipeline/project/graph.h"
#include "warehouse/context.h"

namespace dremlin::pipeline {

// A digest of the action, and of the versions that its table and all its inputs have in `catalog`.
// Absent if building the table again might give other rows all the same.
std::optional<std::string> FingerprintOf(const warehouse::Context& context, Catalog catalog,
                                         const Action& action);

// Safe to use from many threads.
class Fingerprints {
 public:
  explicit Fingerprints(std::filesystem::path file) : file_(std::move(file)) {}

  bool Has(const Action& action, const std::string& fingerprint);
  void Set(const Action& action, std::string fingerprint);
  // Writes those of the tables that still exist.
  void Save(const Catalog& catalog);

 private:
  std::map<TableName, std::string>& Loaded();

  std::filesystem::path file_;
  std::mutex mutex_;
  std::optional<std::map<TableName, std::string>> by_table_;
};

}  // namespace dremlin::pipeline

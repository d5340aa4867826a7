// Finds the result of an earlier run of the same query on the same data.
#pragma once

#include <memory>
#include <mutex>
#include <string>
#include <unordered_map>

#include "warehouse/query/result.h"

namespace dremlin::warehouse {

// It keeps no result alive: the history of jobs does. Safe to use from many threads.
class QueryCache {
 public:
  // The key holds all that the result depends on.
  std::shared_ptr<const Result> Find(const std::string& key);
  void Add(std::string key, const std::shared_ptr<const Result>& result);

 private:
  std::mutex mutex_;
  std::unordered_map<std::string, std::weak_ptr<const Result>> results_;
  size_t bytes_ = 0;
};

}  // namespace dremlin::warehouse

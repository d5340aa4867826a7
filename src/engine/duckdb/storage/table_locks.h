// Makes the writers of one table take turns. Readers take no lock.
#pragma once

#include <condition_variable>
#include <list>
#include <mutex>
#include <stop_token>
#include <vector>

#include "catalog/names.h"

namespace dremlin::storage {

class TableLocks {
 public:
  // Holds all the names, or waits for them, first come first served. A name with an empty table
  // stands for its dataset and all that is in it.
  class Guard {
   public:
    Guard(TableLocks& locks, std::vector<TableName> names, const std::stop_token& stop);
    Guard(const Guard&) = delete;
    Guard& operator=(const Guard&) = delete;
    ~Guard();

   private:
    void Leave();

    TableLocks& locks_;
    std::list<std::vector<TableName>>::iterator place_;
  };

 private:
  std::mutex mutex_;
  std::condition_variable_any released_;
  std::list<std::vector<TableName>> queue_;  // Holders and waiters, in order of arrival.
};

}  // namespace dremlin::storage

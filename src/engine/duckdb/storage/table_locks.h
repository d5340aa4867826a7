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
  struct Claim {
    std::vector<TableName> names;
    std::stop_source give_way;
  };

 public:
  // Holds all the names, or waits for them, first come first served. A name with an empty table
  // stands for its dataset and all that is in it. Work that can be given up passes `give_way`,
  // which is asked to stop as soon as another writer wants one of the names.
  class Guard {
   public:
    Guard(TableLocks& locks, std::vector<TableName> names, const std::stop_token& stop,
          std::stop_source give_way = std::stop_source(std::nostopstate));
    Guard(const Guard&) = delete;
    Guard& operator=(const Guard&) = delete;
    ~Guard();

   private:
    void Leave();

    TableLocks& locks_;
    std::list<Claim>::iterator place_;
  };

 private:
  std::mutex mutex_;
  std::condition_variable_any released_;
  std::list<Claim> queue_;  // Holders and waiters, in order of arrival.
};

}  // namespace dremlin::storage

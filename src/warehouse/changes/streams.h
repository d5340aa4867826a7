// What the calls of insertAll share: the requests that wait for a table, and recent insertIds.
#pragma once

#include <deque>
#include <map>
#include <mutex>
#include <unordered_set>

#include "warehouse/changes/streaming.h"

namespace dremlin::warehouse {

// Only the writer whose turn it is at the table reads or writes the outcome.
struct WaitingRows {
  const StreamedRows& request;
  std::optional<RowErrors> outcome;
};

// Safe to use from many threads.
class Streams {
 public:
  // `table` may have a decorator.
  void Enqueue(const TableName& table, WaitingRows& rows);
  // In order of arrival.
  std::vector<WaitingRows*> TakeWaiting(const TableName& table);

  // Ids are remembered for a minute, so that a row that is sent again is stored only once.
  bool HasId(const std::string& key);
  void AddIds(const std::unordered_set<std::string>& keys);

 private:
  std::mutex mutex_;
  std::map<TableName, std::vector<WaitingRows*>> waiting_;
  std::unordered_set<std::string> ids_;
  std::deque<std::pair<int64_t, std::string>> id_arrivals_;  // Oldest first, with their times.
};

}  // namespace dremlin::warehouse

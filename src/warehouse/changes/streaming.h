// tabledata.insertAll: rows that arrive as JSON, a few at a time.
#pragma once

#include <deque>
#include <map>
#include <mutex>
#include <string>
#include <unordered_set>
#include <vector>

#include "base/error.h"
#include "warehouse/context.h"

namespace dremlin::warehouse {

struct StreamedRows {
  struct Row {
    std::string insert_id;  // May be empty.
    std::string json;
  };

  TableName table;
  std::string template_suffix;
  bool skip_invalid_rows = false;
  bool ignore_unknown_values = false;
  std::vector<Row> rows;
};

// Returns why rows were not stored, by their index.
std::map<size_t, Error> InsertAll(const Context& context, const StreamedRows& request);

// The insertIds of the last minute, by which a row that is sent again is stored only once.
class InsertIds {
 public:
  bool Has(const std::string& key);
  void Add(const std::vector<std::string>& keys);

 private:
  void ForgetOld();

  std::mutex mutex_;
  std::unordered_set<std::string> keys_;
  std::deque<std::pair<int64_t, std::string>> arrivals_;  // Oldest first, with the time of each.
};

}  // namespace dremlin::warehouse

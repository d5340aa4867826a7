// The roles that GRANT gives out. They are recorded and shown, but not enforced.
#pragma once

#include <string>
#include <vector>

#include "catalog/dataset.h"
#include "catalog/table.h"

namespace dremlin::warehouse::ddl {

struct Privilege {
  std::string role;     // Such as "roles/bigquery.dataViewer".
  std::string grantee;  // Such as "user:alice@example.com".
  bool operator==(const Privilege&) const = default;
};

// A dataset keeps them as the entries of REST's `access`, and a table as an IAM policy.
std::vector<Privilege> PrivilegesOf(const Dataset& dataset);
std::vector<Privilege> PrivilegesOf(const Table& table);

}  // namespace dremlin::warehouse::ddl

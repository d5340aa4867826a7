// The four kinds of job: what each is asked to do, and the work that does it.
#pragma once

#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "formats/options.h"
#include "warehouse/changes/destination.h"
#include "warehouse/context.h"

namespace dremlin::warehouse {

struct SessionRequest {
  bool create = false;
  std::string id;  // Of an existing one, if any.
};

struct QueryJob {
  std::string text;
  bool is_legacy_sql = false;
  std::vector<CodeResource> resources;  // This and the next apply only to legacy SQL.
  bool flatten_results = true;
  bool use_cache = true;
  bool is_profiled = false;
  SessionRequest session;
  DatasetName default_dataset;
  std::string time_zone = "UTC";
  std::shared_ptr<const std::vector<QueryParameter>> parameters;
  std::map<std::string, Table> table_definitions;  // External tables that only this job has.
  std::optional<Destination> destination;
  // Present if the text is FugueSQL: the variables of its template.
  std::optional<std::map<std::string, std::string>> fugue_variables;
};

struct LoadJob {
  std::vector<std::string> uris;
  std::shared_ptr<const objects::StagedFile> upload;  // Instead of URIs.
  formats::ReadOptions options;
  Destination destination;
  SessionRequest session;
};

struct CopyJob {
  enum class Operation { kCopy, kClone, kSnapshot, kRestore };
  Operation operation = Operation::kCopy;
  std::vector<TableName> sources;  // Each may have a decorator.
  Destination destination;
  std::string expiration_time;  // RFC 3339; empty for none.
};

struct ExtractJob {
  TableName source;
  std::vector<std::string> uris;
  formats::WriteOptions options;
};

void RunQueryJob(Context context, QueryJob job);
void RunLoadJob(Context context, const LoadJob& job);
void RunCopyJob(const Context& context, const CopyJob& job);
void RunExtractJob(const Context& context, const ExtractJob& job);

}  // namespace dremlin::warehouse

#include "cli/query/completion.h"

#include <re2/re2.h>

#include "base/ascii.h"
#include "functions/library.h"

namespace dremlin::cli {
namespace {

constexpr std::string_view kKeywords =
    "ALL ALTER AND ARRAY AS ASC BEGIN BETWEEN BIGNUMERIC BOOL BY BYTES CALL CASE CAST CLUSTER "
    "COLUMN "
    "COMMIT CREATE CROSS CUBE DATE DATETIME DECLARE DEFAULT DELETE DESC DISTINCT DROP ELSE END "
    "EXCEPT "
    "EXISTS EXTRACT FALSE FLOAT64 FOLLOWING FROM FULL FUNCTION GEOGRAPHY GROUP HAVING IGNORE IN "
    "INFORMATION_SCHEMA INNER INSERT INT64 INTERSECT INTERVAL INTO IS JOIN JSON LEFT LIKE LIMIT "
    "MATCHED MERGE NOT NULL NULLS NUMERIC OFFSET ON OPTIONS OR ORDER OUTER OVER PARTITION PIVOT "
    "PRECEDING QUALIFY RANGE RECURSIVE REPLACE RIGHT ROLLBACK ROLLUP ROWS SAFE_CAST SCHEMA SELECT "
    "SET "
    "STRING STRUCT TABLE TABLESAMPLE TEMP THEN TIME TIMESTAMP TRANSACTION TRUE TRUNCATE UNBOUNDED "
    "UNION UNNEST UNPIVOT UPDATE USING VALUES VIEW WHEN WHERE WINDOW WITH";

class Candidates {
 public:
  explicit Candidates(std::string_view word) : word_(word) {}

  void AddName(const std::string& name) {
    if (StartsWithIgnoreCase(name, word_)) found_.insert(name);
  }
  // A built-in word follows the letter case in which it was begun.
  void AddBuiltIn(std::string_view name) {
    AddName(word_ == ToLower(word_) ? ToLower(name) : std::string(name));
  }

  std::vector<std::string> Take() const { return {found_.begin(), found_.end()}; }

 private:
  std::string_view word_;
  std::set<std::string> found_;
};

// What is being typed often names nothing yet, and then it has no members.
template <typename Lookup>
auto OrNone(Lookup lookup) -> decltype(lookup()) {
  try {
    return lookup();
  } catch (const std::exception&) {
    return {};
  }
}

}  // namespace

std::vector<std::string> DatasetNames(BigQueryClient& client) {
  std::vector<std::string> names;
  for (const Json& dataset : client.List(client.Target("/datasets"), "datasets")) {
    names.push_back(TextAt(dataset, "/datasetReference/datasetId"));
  }
  return names;
}

std::vector<std::string> TableNames(BigQueryClient& client, const std::string& dataset) {
  const Json name = ParseTableName(dataset + ".any", client.project());
  const std::string path =
      fmt::format("/datasets/{}/tables", http::UrlEncode(TextAt(name, "/datasetId")));
  std::vector<std::string> names;
  for (const Json& table : client.List(client.Target(path, TextAt(name, "/projectId")), "tables")) {
    names.push_back(TextAt(table, "/tableReference/tableId"));
  }
  return names;
}

Json TableFields(BigQueryClient& client, const std::string& table,
                 const std::string& default_dataset) {
  const bool is_bare = table.find('.') == std::string::npos && !default_dataset.empty();
  const Json name =
      ParseTableName(is_bare ? default_dataset + "." + table : table, client.project());
  const std::string path =
      fmt::format("/datasets/{}/tables/{}", http::UrlEncode(TextAt(name, "/datasetId")),
                  http::UrlEncode(TextAt(name, "/tableId")));
  return At(client.Call("GET", path, nullptr, TextAt(name, "/projectId")), "/schema/fields");
}

std::vector<std::string> Completions(BigQueryClient& client, const std::string& default_dataset,
                                     std::string_view word, std::string_view statement) {
  Candidates candidates(word);
  const std::string qualifier(word.substr(0, word.rfind('.') + 1));
  for (const auto keyword : std::views::split(kKeywords, ' ')) {
    candidates.AddBuiltIn({keyword.begin(), keyword.end()});
  }
  for (const functions::Function& function : functions::Library::Builtin().functions()) {
    candidates.AddBuiltIn(function.name());
  }
  for (const std::string& dataset : OrNone([&] { return DatasetNames(client); })) {
    if (qualifier.empty()) candidates.AddName(dataset + ".");
  }
  const std::string dataset =
      qualifier.empty() ? default_dataset : qualifier.substr(0, qualifier.size() - 1);
  for (const std::string& table : OrNone([&] { return TableNames(client, dataset); })) {
    candidates.AddName(qualifier + table);
  }
  const RE2 mention(R"((?i)\b(?:FROM|JOIN|INTO|UPDATE|TABLE|USING|MERGE)\s+`?([\w.-]+))");
  for (std::string table; RE2::FindAndConsume(&statement, mention, &table);) {
    for (const Json& field : OrNone([&] { return TableFields(client, table, default_dataset); })) {
      candidates.AddName(qualifier + TextAt(field, "/name"));
    }
  }
  return candidates.Take();
}

}  // namespace dremlin::cli

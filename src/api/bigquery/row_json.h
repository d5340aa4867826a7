// Pages of rows as REST spells them, written straight from the columns.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "api/http/message.h"
#include "base/json_fields.h"
#include "warehouse/query/table_rows.h"

namespace dremlin::bigquery {

enum class TimestampFormat { kFloatSeconds, kInt64Micros, kIso8601 };

// One of the fields that selectedFields asks for.
struct SelectedField {
  size_t index = 0;
  std::vector<SelectedField> fields;  // Empty for all of them.
};

// `paths` is such as "a,b.c".
std::vector<SelectedField> SelectFields(const Schema& schema, std::string_view paths);

struct PageRequest {
  static PageRequest FromOptions(const http::Query& options);
  // Of the body of jobs.query.
  static PageRequest FromBody(const JsonFields& body);

  int64_t first_row = 0;
  int64_t max_rows = 0;
  TimestampFormat timestamps = TimestampFormat::kFloatSeconds;
  std::vector<SelectedField> fields;  // Empty for all of them.
};

// Responds with the object, after adding totalRows, the page's rows and a token for the next page.
http::Response RespondWithPage(Json object, const warehouse::TableRows& rows,
                               const PageRequest& page);

}  // namespace dremlin::bigquery

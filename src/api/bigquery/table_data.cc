#include "api/bigquery/call.h"
#include "api/bigquery/row_json.h"
#include "api/http/errors.h"
#include "api/http/json_fields.h"
#include "catalog/resource_json.h"
#include "warehouse/changes/streaming.h"

namespace dremlin::bigquery {
namespace {

http::Response List(Call& call) {
  const warehouse::TableRows rows(call.context, call.table());
  PageRequest page = PageRequest::FromOptions(call.options());
  page.fields =
      SelectFields(rows.table().schema, call.options().String("selectedFields").value_or(""));
  return RespondWithPage(
      {{"kind", "bigquery#tableDataList"}, {"etag", Etag(rows.table().metadata)}}, rows, page);
}

http::Response InsertAll(Call& call) {
  const Json body = http::ReadJsonObject(call.request);
  const JsonFields fields(body);
  warehouse::StreamedRows request{.table = call.table(),
                                  .template_suffix = ReadString(fields, "templateSuffix"),
                                  .skip_invalid_rows = ReadFlag(fields, "skipInvalidRows"),
                                  .ignore_unknown_values = ReadFlag(fields, "ignoreUnknownValues")};
  for (const JsonFields& row : fields.Objects("rows")) {
    const std::optional<JsonFields> object = row.Object("json");
    request.rows.push_back({ReadString(row, "insertId"), object ? object->json().dump() : "{}"});
  }
  Json response = {{"kind", "bigquery#tableDataInsertAllResponse"}};
  for (const auto& [index, error] : warehouse::InsertAll(call.context, request)) {
    Json proto = http::ErrorProto(error);
    proto["location"] = error.location();
    response["insertErrors"].push_back({{"index", index}, {"errors", Json::array({proto})}});
  }
  return http::JsonResponse(response);
}

}  // namespace

void AddTableDataMethods(const Methods& methods) {
  methods.Add("GET", "/datasets/{dataset}/tables/{table}/data", List);
  methods.Add("POST", "/datasets/{dataset}/tables/{table}/insertAll", InsertAll);
}

}  // namespace dremlin::bigquery

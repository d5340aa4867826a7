// Jobs as REST resources.
#pragma once

#include "api/http/message.h"
#include "base/json_fields.h"
#include "warehouse/jobs/job.h"

namespace dremlin::bigquery {

Json JobJson(const http::Request& request, const warehouse::Job& job);
Json JobReferenceJson(const warehouse::JobRequest& job);
// "PENDING" is never seen, since a job counts as running from the moment it is accepted.
std::string_view StateName(const warehouse::JobProgress& progress);
// Adds numDmlAffectedRows and dmlStats.
void AddDmlCounts(Json& object, const warehouse::DmlCounts& counts);

// For the methods that report a job's failure as their own.
void ThrowIfFailed(const warehouse::JobProgress& progress);

}  // namespace dremlin::bigquery

#include "api/http/json_fields.h"
#include "api/storage/handlers.h"
#include "api/storage/resources.h"
#include "base/ascii.h"
#include "base/encoding.h"

namespace dremlin::cloud_storage {

Response InsertBucket(Store& store, Request& request) {
  const Json resource = http::ReadJsonObject(request);
  const JsonFields fields(resource);
  Json attributes = {{"location", ToUpper(fields.String("location").value_or("US"))}};
  ApplyChanges(attributes, BucketAttributes(resource), request.method);
  const objects::Bucket bucket = store.CreateBucket(
      fields.RequiredString("name"), request.query.RequiredString("project"), attributes);
  return http::JsonResponse(BucketJson(bucket, request));
}

Response GetBucket(Store& store, Request& request) {
  const objects::Bucket bucket = store.GetBucket(request.Parameter("bucket"));
  const objects::Preconditions preconditions = PreconditionsOf(request);
  if (preconditions.metageneration_not_match == bucket.metageneration) return {.status = 304};
  preconditions.Check(bucket.created_micros, bucket.metageneration);
  return http::JsonResponse(BucketJson(bucket, request));
}

Response GetStorageLayout(Store& store, Request& request) {
  const Json bucket = BucketJson(store.GetBucket(request.Parameter("bucket")), request);
  return http::JsonResponse({{"kind", "storage#storageLayout"},
                             {"bucket", bucket["name"]},
                             {"location", bucket["location"]},
                             {"locationType", bucket["locationType"]}});
}

// None can be made, but gcloud asks before it removes anything recursively.
Response ListManagedFolders(Store& store, Request& request) {
  store.GetBucket(request.Parameter("bucket"));
  return http::JsonResponse({{"kind", "storage#managedFolders"}});
}

Response ListBuckets(Store& store, Request& request) {
  const Paging paging(request);
  const std::string prefix = request.query.String("prefix").value_or("");
  Json page = {{"kind", "storage#buckets"}};
  for (const objects::Bucket& bucket : store.Buckets(request.query.RequiredString("project"))) {
    if (!bucket.name.starts_with(prefix) || bucket.name <= paging.after) continue;
    Json& items = page["items"];
    if (items.size() == paging.size) {
      page["nextPageToken"] = ToBase64(items.back()["name"].get<std::string>());
      break;
    }
    items.push_back(BucketJson(bucket, request));
  }
  return http::JsonResponse(page);
}

Response ChangeBucket(Store& store, Request& request) {
  const Json changes = BucketAttributes(http::ReadJsonObject(request));
  const objects::Bucket bucket = store.UpdateBucket(
      request.Parameter("bucket"), PreconditionsOf(request),
      [&](Json& attributes) { ApplyChanges(attributes, changes, request.method); });
  return http::JsonResponse(BucketJson(bucket, request));
}

Response DeleteBucket(Store& store, Request& request) {
  store.DeleteBucket(request.Parameter("bucket"), PreconditionsOf(request));
  return http::NoContent();
}

}  // namespace dremlin::cloud_storage

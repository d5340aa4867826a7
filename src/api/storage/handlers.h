// One function for each method of the Cloud Storage JSON API.
#pragma once

#include "api/http/upload.h"
#include "objects/store.h"

namespace dremlin::cloud_storage {

using http::Request;
using http::Response;
using objects::Store;

Response InsertBucket(Store& store, Request& request);
Response GetBucket(Store& store, Request& request);
Response GetStorageLayout(Store& store, Request& request);
Response ListManagedFolders(Store& store, Request& request);
Response ListBuckets(Store& store, Request& request);
Response ChangeBucket(Store& store, Request& request);
Response DeleteBucket(Store& store, Request& request);

Response GetObject(Store& store, Request& request);
Response DownloadObject(Store& store, Request& request);
Response ListObjects(Store& store, Request& request);
Response ChangeObject(Store& store, Request& request);
Response DeleteObject(Store& store, Request& request);

Response InsertObject(Store& store, const Request& request, http::Upload upload);
Response CopyObject(Store& store, Request& request);
Response RewriteObject(Store& store, Request& request);
Response MoveObject(Store& store, Request& request);
Response ComposeObject(Store& store, Request& request);

}  // namespace dremlin::cloud_storage

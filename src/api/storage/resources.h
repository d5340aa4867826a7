// Buckets, objects and the parameters that name them, to and from the JSON API's spelling.
#pragma once

#include <string>
#include <string_view>

#include "api/http/message.h"
#include "objects/object.h"

namespace dremlin::cloud_storage {

Json BucketJson(const objects::Bucket& bucket, const http::Request& request);
Json ObjectJson(const objects::Object& object, const http::Request& request);
std::string EtagOf(const objects::Object& object);
std::string ContentTypeOf(const objects::Object& object);

// The fields of a resource that a client may set, checked. Nulls stay, as a patch needs them.
Json BucketAttributes(const Json& resource);
Json ObjectAttributes(const Json& resource);
// Merges `changes` for a PATCH; for any other method they replace all.
void ApplyChanges(Json& attributes, const Json& changes, std::string_view method);

objects::ObjectUri UriOf(const http::Request& request);
// `subject` is "Source" for the conditions on the source of a copy.
objects::Preconditions PreconditionsOf(const http::Request& request, std::string_view subject = {});
// Only the live generation is kept, so to ask for another is to ask for a missing object.
void RequireGeneration(const objects::Object& object, std::optional<int64_t> generation);

// The paging of a list that is in order of name.
struct Paging {
  explicit Paging(const http::Request& request);

  size_t size;
  // Every entry of earlier pages is at most this.
  std::string after;
};

}  // namespace dremlin::cloud_storage

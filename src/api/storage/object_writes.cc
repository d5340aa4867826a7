#include "api/http/json_fields.h"
#include "api/storage/handlers.h"
#include "api/storage/resources.h"
#include "base/ascii.h"
#include "base/error.h"

namespace dremlin::cloud_storage {
namespace {

using objects::Object;

constexpr size_t kMaxComposeSources = 32;

// A client states a checksum in the resource, or as "NAME=VALUE" in the X-Goog-Hash header.
void VerifyChecksum(std::string_view name, std::optional<std::string> stated,
                    std::string_view actual, const Request& request) {
  for (const auto piece : std::views::split(request.headers.Get("X-Goog-Hash"), ',')) {
    const std::string_view hash = TrimSpace({piece.begin(), piece.end()});
    if (StartsWithIgnoreCase(hash, fmt::format("{}=", name))) stated = hash.substr(name.size() + 1);
  }
  if (!stated || stated->empty() || stated == actual) return;
  throw error::Invalid(R"(Provided {0} hash "{1}" doesn't match calculated {0} hash "{2}".)", name,
                       *stated, actual);
}

// Turns a `generation` parameter into a condition, so that it still holds when the change is made.
objects::Preconditions ConditionsOnLiveObject(Store& store, const Request& request) {
  objects::Preconditions preconditions = PreconditionsOf(request);
  if (const auto generation = request.query.Int64("generation")) {
    RequireGeneration(store.Get(UriOf(request)), generation);
    if (!preconditions.generation_match) preconditions.generation_match = generation;
  }
  return preconditions;
}

// Fails if the source is replaced meanwhile, since its conditions were checked on the old one.
void AppendObject(Store& store, objects::StagedFile& file, const Object& source) {
  file.AppendFile(source.path);
  const Object now = store.Get({source.bucket, source.name});
  objects::Preconditions{source.generation}.Check(now.generation, now.metageneration);
}

Object SourceOf(Store& store, const Request& request) {
  Object source = store.Get(UriOf(request));
  RequireGeneration(source, request.query.Int64("sourceGeneration"));
  PreconditionsOf(request, "Source").Check(source.generation, source.metageneration);
  return source;
}

Object Copy(Store& store, Request& request, const Object& source, const std::string& to_bucket) {
  Json attributes = source.attributes;
  const Json changes = ObjectAttributes(http::ReadJsonObject(request));
  if (changes.contains("metadata")) attributes.erase("metadata");
  ApplyChanges(attributes, changes, "PATCH");
  objects::StagedFile file = store.Stage();
  AppendObject(store, file, source);
  return store.Put({to_bucket, request.Parameter("toObject")}, std::move(file), attributes,
                   PreconditionsOf(request), source.checksums);
}

void DeleteIfUnchanged(Store& store, const objects::ObjectUri& uri, int64_t generation) {
  try {
    store.Delete(uri, {generation});
  } catch (const Error& error) {
    if (error.reason() != Reason::kConditionNotMet && error.reason() != Reason::kNotFound) throw;
  }
}

}  // namespace

Response InsertObject(Store& store, const Request& request, http::Upload upload) {
  const JsonFields fields(upload.metadata);
  const std::string name =
      request.query.String("name").value_or(fields.String("name").value_or(""));
  if (name.empty()) throw Error(Reason::kRequired, "Required parameter is missing: name");
  Json attributes = Json::object();
  ApplyChanges(attributes, ObjectAttributes(upload.metadata), request.method);
  if (!upload.content_type.empty()) attributes.emplace("contentType", upload.content_type);
  if (auto encoding = request.query.String("contentEncoding"))
    attributes["contentEncoding"] = *encoding;

  const objects::Checksums checksums = objects::ChecksumsOf(upload.file.path());
  VerifyChecksum("MD5", fields.String("md5Hash"), checksums.md5, request);
  VerifyChecksum("CRC32C", fields.String("crc32c"), checksums.crc32c, request);
  const Object object = store.Put({request.Parameter("bucket"), name}, std::move(upload.file),
                                  attributes, PreconditionsOf(request), checksums);
  return http::JsonResponse(ObjectJson(object, request));
}

Response ChangeObject(Store& store, Request& request) {
  const Json changes = ObjectAttributes(http::ReadJsonObject(request));
  const Object object =
      store.Update(UriOf(request), ConditionsOnLiveObject(store, request),
                   [&](Json& attributes) { ApplyChanges(attributes, changes, request.method); });
  return http::JsonResponse(ObjectJson(object, request));
}

Response DeleteObject(Store& store, Request& request) {
  store.Delete(UriOf(request), ConditionsOnLiveObject(store, request));
  return http::NoContent();
}

Response CopyObject(Store& store, Request& request) {
  const Object copy = Copy(store, request, SourceOf(store, request), request.Parameter("toBucket"));
  return http::JsonResponse(ObjectJson(copy, request));
}

Response RewriteObject(Store& store, Request& request) {
  const Object copy = Copy(store, request, SourceOf(store, request), request.Parameter("toBucket"));
  return http::JsonResponse({{"kind", "storage#rewriteResponse"},
                             {"done", true},
                             {"objectSize", std::to_string(copy.size)},
                             {"totalBytesRewritten", std::to_string(copy.size)},
                             {"resource", ObjectJson(copy, request)}});
}

Response MoveObject(Store& store, Request& request) {
  const Object source = SourceOf(store, request);
  if (source.name == request.Parameter("toObject")) {
    throw error::Invalid("Source and destination object names must be different.");
  }
  const Object moved = Copy(store, request, source, source.bucket);
  store.Delete(UriOf(request), {source.generation});
  return http::JsonResponse(ObjectJson(moved, request));
}

Response ComposeObject(Store& store, Request& request) {
  const Json body = http::ReadJsonObject(request);
  const JsonFields fields(body);
  const std::vector<JsonFields> parts = fields.Objects("sourceObjects");
  if (parts.empty() || parts.size() > kMaxComposeSources) {
    throw error::Invalid("Compose takes 1 to {} source objects, not {}.", kMaxComposeSources,
                         parts.size());
  }
  Json attributes = Json::object();
  if (const auto destination = fields.Object("destination")) {
    ApplyChanges(attributes, ObjectAttributes(destination->json()), request.method);
  }
  objects::StagedFile file = store.Stage();
  int64_t components = 0;
  std::map<std::string, int64_t> generations;
  for (const JsonFields& part : parts) {
    const Object source = store.Get({request.Parameter("bucket"), part.RequiredString("name")});
    RequireGeneration(source, part.Int64("generation"));
    if (const auto conditions = part.Object("objectPreconditions")) {
      objects::Preconditions{conditions->Int64("ifGenerationMatch")}.Check(source.generation,
                                                                           source.metageneration);
    }
    AppendObject(store, file, source);
    components += source.attributes.value("componentCount", 1);
    generations[source.name] = source.generation;
  }
  attributes["componentCount"] = std::min<int64_t>(components, INT32_MAX);
  const Object object =
      store.Put(UriOf(request), std::move(file), attributes, PreconditionsOf(request));
  if (fields.Bool("deleteSourceObjects").value_or(false)) {
    generations.erase(object.name);
    for (const auto& [name, generation] : generations) {
      DeleteIfUnchanged(store, {object.bucket, name}, generation);
    }
  }
  return http::JsonResponse(ObjectJson(object, request));
}

}  // namespace dremlin::cloud_storage

#include "api/storage/resources.h"

#include <ctime>

#include "base/encoding.h"
#include "base/error.h"

namespace dremlin::cloud_storage {
namespace {

constexpr size_t kMaxCustomMetadataBytes = size_t{8} * 1024;
constexpr int64_t kMaxPageSize = 1000;

std::string Rfc3339(int64_t micros) {
  const time_t seconds = micros / 1'000'000;
  tm parts{};
  std::array<char, 32> text{};
  std::strftime(text.data(), text.size(), "%FT%T", gmtime_r(&seconds, &parts));
  return fmt::format("{}.{:03}Z", text.data(), micros / 1000 % 1000);
}

void CopyStrings(const JsonFields& from, std::initializer_list<const char*> names, Json& to) {
  for (const char* name : names) {
    if (from.IsNull(name)) to[name] = nullptr;
    if (auto value = from.String(name)) to[name] = *std::move(value);
  }
}

void CopyStringMap(const JsonFields& from, const char* name, Json& to) {
  if (from.IsNull(name)) to[name] = nullptr;
  if (!from.Has(name)) return;
  const auto strings = from.StringMap(name);
  to[name] = *from.Find(name);
  to[name].update(strings);
}

// To store a protection without enforcing it would mislead.
void RefuseFlags(const JsonFields& fields, std::initializer_list<const char*> names) {
  for (const char* name : names) {
    if (!fields.Bool(name).value_or(false)) continue;
    throw error::Unsupported(fmt::format("Cloud Storage's {}", fields.PathOf(name)));
  }
}

void RefuseSettings(const JsonFields& fields, const char* name) {
  if (!fields.Has(name) || fields.Find(name)->empty()) return;
  throw error::Unsupported(fmt::format("Cloud Storage's {}", name));
}

}  // namespace

Json BucketJson(const objects::Bucket& bucket, const http::Request& request) {
  Json json = {{"kind", "storage#bucket"},
               {"id", bucket.name},
               {"name", bucket.name},
               {"selfLink", fmt::format("{}/storage/v1/b/{}", request.BaseUrl(), bucket.name)},
               {"projectNumber", "0"},
               {"metageneration", std::to_string(bucket.metageneration)},
               {"etag", ToBase64(std::to_string(bucket.metageneration))},
               {"location", "US"},
               {"storageClass", "STANDARD"},
               {"timeCreated", Rfc3339(bucket.created_micros)},
               {"updated", Rfc3339(bucket.updated_micros)}};
  json.update(bucket.attributes);
  const bool is_region = json["location"].get<std::string>().find('-') != std::string::npos;
  json["locationType"] = is_region ? "region" : "multi-region";
  return json;
}

Json ObjectJson(const objects::Object& object, const http::Request& request) {
  const std::string base = request.BaseUrl();
  const std::string path =
      fmt::format("/storage/v1/b/{}/o/{}", object.bucket, http::UrlEncode(object.name));
  Json json = {{"kind", "storage#object"},
               {"id", fmt::format("{}/{}/{}", object.bucket, object.name, object.generation)},
               {"selfLink", base + path},
               {"mediaLink", fmt::format("{}/download{}?generation={}&alt=media", base, path,
                                         object.generation)},
               {"name", object.name},
               {"bucket", object.bucket},
               {"generation", std::to_string(object.generation)},
               {"metageneration", std::to_string(object.metageneration)},
               {"contentType", ContentTypeOf(object)},
               {"storageClass", "STANDARD"},
               {"size", std::to_string(object.size)},
               {"etag", EtagOf(object)},
               {"timeCreated", Rfc3339(object.generation)},
               {"timeStorageClassUpdated", Rfc3339(object.generation)},
               {"updated", Rfc3339(object.updated_micros)}};
  json.update(object.attributes);
  if (object.checksums) {
    json["crc32c"] = object.checksums->crc32c;
    // Cloud Storage gives a composite object no MD5.
    if (!json.contains("componentCount")) json["md5Hash"] = object.checksums->md5;
  }
  return json;
}

std::string EtagOf(const objects::Object& object) {
  return ToBase64(fmt::format("{}/{}", object.generation, object.metageneration));
}

std::string ContentTypeOf(const objects::Object& object) {
  return object.attributes.value("contentType", "application/octet-stream");
}

Json BucketAttributes(const Json& resource) {
  const JsonFields fields(resource);
  RefuseFlags(fields, {"defaultEventBasedHold"});
  RefuseSettings(fields, "retentionPolicy");
  for (const char* name : {"versioning", "hierarchicalNamespace"}) {
    if (const auto setting = fields.Object(name)) RefuseFlags(*setting, {"enabled"});
  }
  Json attributes = Json::object();
  CopyStrings(fields, {"storageClass", "rpo"}, attributes);
  CopyStringMap(fields, "labels", attributes);
  for (const char* name : {"autoclass", "billing", "cors", "encryption", "iamConfiguration",
                           "lifecycle", "logging", "softDeletePolicy", "versioning", "website"}) {
    if (resource.contains(name)) attributes[name] = resource[name];
  }
  return attributes;
}

Json ObjectAttributes(const Json& resource) {
  const JsonFields fields(resource);
  RefuseFlags(fields, {"eventBasedHold", "temporaryHold"});
  RefuseSettings(fields, "retention");
  Json attributes = Json::object();
  CopyStrings(fields,
              {"cacheControl", "contentDisposition", "contentEncoding", "contentLanguage",
               "contentType", "customTime", "storageClass"},
              attributes);
  CopyStringMap(fields, "metadata", attributes);
  size_t bytes = 0;
  for (const auto& [key, value] : fields.StringMap("metadata")) bytes += key.size() + value.size();
  if (bytes > kMaxCustomMetadataBytes) {
    throw error::Invalid("An object's metadata may have at most {} bytes.",
                         kMaxCustomMetadataBytes);
  }
  return attributes;
}

void ApplyChanges(Json& attributes, const Json& changes, std::string_view method) {
  if (method != "PATCH") {
    Json fixed = Json::object();
    for (const char* name : {"location", "componentCount"}) {
      if (attributes.contains(name)) fixed[name] = attributes[name];
    }
    attributes = std::move(fixed);
  }
  attributes.merge_patch(changes);
  for (const char* name : {"labels", "metadata"}) {
    if (attributes.contains(name) && attributes[name].empty()) attributes.erase(name);
  }
}

objects::ObjectUri UriOf(const http::Request& request) {
  return {request.Parameter("bucket"), request.Parameter("object")};
}

objects::Preconditions PreconditionsOf(const http::Request& request, std::string_view subject) {
  const auto condition = [&](std::string_view name) {
    return request.query.Int64(fmt::format("if{}{}", subject, name));
  };
  return {condition("GenerationMatch"), condition("GenerationNotMatch"),
          condition("MetagenerationMatch"), condition("MetagenerationNotMatch")};
}

void RequireGeneration(const objects::Object& object, std::optional<int64_t> generation) {
  if (generation.value_or(object.generation) == object.generation) return;
  throw error::Of(Reason::kNotFound, "No such object: {}/{}", object.bucket, object.name);
}

Paging::Paging(const http::Request& request) {
  const int64_t asked = request.query.Int64("maxResults").value_or(0);
  if (asked < 0) throw error::Invalid("maxResults may not be negative: {}", asked);
  size = asked == 0 ? kMaxPageSize : std::min(asked, kMaxPageSize);
  const std::optional<std::string> name =
      FromBase64(request.query.String("pageToken").value_or(""));
  if (!name) throw error::Invalid("Invalid page token.");
  after = *name;
}

}  // namespace dremlin::cloud_storage

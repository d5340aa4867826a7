#include <ctime>

#include "api/http/errors.h"
#include "api/storage/handlers.h"
#include "api/storage/resources.h"
#include "base/ascii.h"

namespace dremlin::cloud_storage {
namespace {

using objects::Object;

// Nothing when the client already has this version.
std::optional<Object> FindIfModified(Store& store, const Request& request) {
  Object object = store.Get(UriOf(request));
  RequireGeneration(object, request.query.Int64("generation"));
  const auto names_etag = [&](std::string_view header) {
    return header == "*" || header.find(EtagOf(object)) != std::string_view::npos;
  };
  objects::Preconditions preconditions = PreconditionsOf(request);
  if (preconditions.generation_not_match == object.generation ||
      preconditions.metageneration_not_match == object.metageneration ||
      names_etag(request.headers.Get("If-None-Match"))) {
    return std::nullopt;
  }
  if (const auto match = request.headers.Get("If-Match"); !match.empty() && !names_etag(match)) {
    preconditions.generation_match = 0;
  }
  preconditions.Check(object.generation, object.metageneration);
  return object;
}

struct ByteRange {
  int64_t first = 0;
  int64_t end = 0;
};

// HTTP has a server ignore a Range that it does not understand, so that gives nothing.
std::optional<ByteRange> ParseRange(std::string_view header, int64_t size) {
  constexpr std::string_view kUnit = "bytes=";
  const size_t dash = header.find('-');
  if (!header.starts_with(kUnit) || dash == std::string_view::npos) return std::nullopt;
  const auto first = ParseInteger(header.substr(kUnit.size(), dash - kUnit.size()));
  const auto last = ParseInteger(header.substr(dash + 1));
  if (dash == kUnit.size() && last >= 0) return ByteRange{size - std::min(size, *last), size};
  if (first && dash + 1 == header.size()) return ByteRange{*first, size};
  if (first && last >= first) return ByteRange{*first, std::min(size - 1, *last) + 1};
  return std::nullopt;
}

std::string HttpDate(int64_t micros) {
  const time_t seconds = micros / 1'000'000;
  tm parts{};
  std::array<char, 40> text{};
  std::strftime(text.data(), text.size(), "%a, %d %b %Y %T GMT", gmtime_r(&seconds, &parts));
  return text.data();
}

http::Headers DownloadHeaders(const Object& object) {
  const Json& attributes = object.attributes;
  http::Headers headers;
  headers.Set("Content-Type", ContentTypeOf(object));
  headers.Set("Content-Encoding", attributes.value("contentEncoding", ""));
  headers.Set("Content-Disposition", attributes.value("contentDisposition", ""));
  headers.Set("Content-Language", attributes.value("contentLanguage", ""));
  headers.Set("Cache-Control", attributes.value("cacheControl", ""));
  headers.Set("ETag", EtagOf(object));
  headers.Set("Last-Modified", HttpDate(object.generation));
  headers.Set("Accept-Ranges", "bytes");
  headers.Set("X-Goog-Generation", std::to_string(object.generation));
  headers.Set("X-Goog-Metageneration", std::to_string(object.metageneration));
  headers.Set("X-Goog-Storage-Class", attributes.value("storageClass", "STANDARD"));
  headers.Set("X-Goog-Stored-Content-Length", std::to_string(object.size));
  headers.Set("X-Goog-Stored-Content-Encoding", attributes.value("contentEncoding", "identity"));
  if (const auto& sums = object.checksums) {
    const std::string md5 = attributes.contains("componentCount") ? "" : ",md5=" + sums->md5;
    headers.Set("X-Goog-Hash", "crc32c=" + sums->crc32c + md5);
  }
  // An uploaded page must not run with the rights of the API's own origin.
  headers.Set("Content-Security-Policy", "sandbox");
  headers.Set("X-Content-Type-Options", "nosniff");
  return headers;
}

// Cloud Storage's decompressive transcoding, which also ignores any Range.
bool ShouldDecompress(const Object& object, const Request& request) {
  return EqualsIgnoreCase(object.attributes.value("contentEncoding", ""), "gzip") &&
         request.headers.Get("Accept-Encoding").find("gzip") == std::string_view::npos &&
         object.attributes.value("cacheControl", "").find("no-transform") == std::string::npos;
}

Response Content(Store& store, const Object& object, const Request& request) {
  if (ShouldDecompress(object, request)) {
    Response response{
        .headers = DownloadHeaders(object),
        .body = http::Body::Gunzipped(http::Body::OfFile(object.path, 0, object.size))};
    response.headers.Set("Content-Encoding", {});
    response.headers.Set("X-Goog-Hash", {});
    response.headers.Set("X-GUploader-Response-Body-Transformations", "gunzipped");
    return response;
  }
  const std::optional<ByteRange> range = ParseRange(request.headers.Get("Range"), object.size);
  if (!range) {
    return {200, DownloadHeaders(store.WithChecksums(object)),
            http::Body::OfFile(object.path, 0, object.size)};
  }
  if (range->first >= range->end) {
    Response refusal = http::ErrorResponse(416, "requestedRangeNotSatisfiable",
                                           "The requested range cannot be satisfied.");
    refusal.headers.Set("Content-Range", fmt::format("bytes */{}", object.size));
    return refusal;
  }
  Response response{206, DownloadHeaders(object),
                    http::Body::OfFile(object.path, range->first, range->end - range->first)};
  response.headers.Set("Content-Range",
                       fmt::format("bytes {}-{}/{}", range->first, range->end - 1, object.size));
  return response;
}

}  // namespace

Response GetObject(Store& store, Request& request) {
  if (request.query.String("alt") == "media") return DownloadObject(store, request);
  const std::optional<Object> object = FindIfModified(store, request);
  if (!object) return {.status = 304};
  return http::JsonResponse(ObjectJson(store.WithChecksums(*object), request));
}

Response DownloadObject(Store& store, Request& request) {
  // The headers must describe the file that was opened, so a write in between means a new try.
  // A file that something keeps appending to by hand is served as it was.
  constexpr int kAttempts = 10;
  for (int attempt = 1;; ++attempt) {
    const std::optional<Object> object = FindIfModified(store, request);
    if (!object) return {.status = 304};
    Response response = Content(store, *object, request);
    if (attempt == kAttempts || store.Get(UriOf(request)).generation == object->generation) {
      return response;
    }
  }
}

}  // namespace dremlin::cloud_storage

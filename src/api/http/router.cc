#include "api/http/router.h"

#include "api/http/errors.h"
#include "base/ascii.h"
#include "base/encoding.h"
#include "base/limits.h"

namespace dremlin::http {
namespace {

// The pieces are views of `path`, so the rest of it can be had from any one.
std::vector<std::string_view> SplitPath(std::string_view path) {
  if (path.starts_with('/')) path.remove_prefix(1);
  if (path.ends_with('/')) path.remove_suffix(1);
  std::vector<std::string_view> segments;
  for (const auto piece : std::views::split(path, '/')) {
    segments.emplace_back(piece.begin(), piece.end());
  }
  return segments;
}

bool MatchSegments(const std::vector<std::string>& pattern,
                   const std::vector<std::string_view>& segments, std::string_view path,
                   NamedValues& parameters) {
  const bool takes_rest = !pattern.empty() && pattern.back().ends_with("...}");
  if (takes_rest ? segments.size() < pattern.size() : segments.size() != pattern.size()) {
    return false;
  }
  for (size_t i = 0; i < pattern.size(); ++i) {
    const std::string_view expected = pattern[i];
    if (!expected.starts_with('{')) {
      if (expected != segments[i] && expected != UrlDecode(segments[i])) return false;
      continue;
    }
    const bool is_rest = takes_rest && i + 1 == pattern.size();
    std::string value =
        UrlDecode(is_rest ? path.substr(segments[i].data() - path.data()) : segments[i]);
    const std::string_view verb = expected.substr(expected.find('}') + 1);
    if (value.size() <= verb.size() || !value.ends_with(verb)) return false;
    value.resize(value.size() - verb.size());
    parameters.emplace_back(expected.substr(1, expected.find_first_of(".}") - 1), std::move(value));
  }
  return true;
}

// A small upload must not fill the disk. Real data seldom shrinks to a twentieth.
constexpr size_t kFreelyInflatedBytes = size_t{256} << 20;
constexpr size_t kMaxInflation = 200;

Body GunzippedWithinLimit(Body compressed) {
  const auto allowed_bytes = std::make_shared<size_t>(kFreelyInflatedBytes);
  Body counted([allowed_bytes, body = std::move(compressed)](std::span<char> buffer) mutable {
    const size_t count = body.Read(buffer);
    *allowed_bytes += kMaxInflation * count;
    return count;
  });
  return Body(
      [allowed_bytes, body = Body::Gunzipped(std::move(counted))](std::span<char> buffer) mutable {
        const size_t count = body.Read(buffer);
        if (count > *allowed_bytes) {
          throw error::Of(Reason::kRequestTooLarge,
                          "The gzip body inflates more than {} times. Send it uncompressed.",
                          kMaxInflation);
        }
        *allowed_bytes -= count;
        return count;
      });
}

void UndoTransportEncodings(Request& request) {
  if (EqualsIgnoreCase(request.headers.Get("Content-Encoding"), "gzip")) {
    request.body = GunzippedWithinLimit(std::move(request.body));
    request.headers.Set("Content-Encoding", {});
  }
  const std::string_view method = request.headers.Get("X-HTTP-Method-Override");
  if (method.empty() || request.method != "POST") return;
  request.method = method;
  // A client whose URL grew too long sends the query as a form.
  if (method == "GET") {
    const std::string_view query = std::string_view(request.target).substr(request.path().size());
    request.query = Query(fmt::format("{}&{}", query.substr(query.empty() ? 0 : 1),
                                      request.body.ReadAll(limits::kMaxRequestBytes)));
  }
}

}  // namespace

Error NoSuchRoute(const Request& request) {
  return error::Of(Reason::kNotFound, "Not found: Dremlin serves no {} {}", request.method,
                   request.path());
}

Response AskForToken() {
  Response refusal =
      ErrorResponse(401, "authError", "This server needs a valid token, as a bearer token.");
  refusal.headers.Set("WWW-Authenticate", "Bearer");
  return refusal;
}

void Router::Add(std::string_view method, std::string_view pattern, Handler handler, Role least) {
  const std::vector<std::string_view> segments = SplitPath(pattern);
  routes_.push_back(
      {std::string(method), {segments.begin(), segments.end()}, std::move(handler), least});
}

void Router::AddAlias(std::string prefix, std::string replacement) {
  aliases_.emplace_back(std::move(prefix), std::move(replacement));
}

Response Router::Handle(Request& request) const {
  return RespondOrFail([&] {
    if (request.principal) UndoTransportEncodings(request);
    return Dispatch(request);
  });
}

Response Router::Dispatch(Request& request) const {
  if (!IsValidUtf8(UrlDecode(request.target))) throw error::Invalid("The URL is not valid UTF-8");
  std::string path(request.path());
  for (const auto& [prefix, replacement] : aliases_) {
    const bool applies = (path == prefix || path.starts_with(prefix + '/')) &&
                         !IsGoogleApiHost(HostName(request.headers.Get("Host")));
    if (applies) path.replace(0, prefix.size(), replacement);
  }
  const std::vector<std::string_view> segments = SplitPath(path);
  const std::string_view method =
      request.method == "HEAD" ? std::string_view("GET") : request.method;
  for (const Route& route : routes_) {
    NamedValues parameters;
    if (route.method != method || !MatchSegments(route.segments, segments, path, parameters))
      continue;
    if (route.least != Role::kStranger) {
      if (!request.principal) return AskForToken();
      request.principal->RequireRole(route.least, "make this call");
    }
    request.parameters = {parameters.begin(), parameters.end()};
    return route.handler(request);
  }
  if (!request.principal) return AskForToken();
  throw NoSuchRoute(request);
}

}  // namespace dremlin::http

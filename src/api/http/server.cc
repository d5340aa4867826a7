#include "api/http/server.h"

#include <openssl/crypto.h>
#include <sys/socket.h>

#include "api/http/errors.h"
#include "api/http/wire.h"
#include "base/ascii.h"

namespace dremlin::http {
namespace {

using namespace std::chrono_literals;

Socket ListenSafely(const ServerOptions& options) {
  if (options.token.empty() && !IsLoopbackHost(options.host)) {
    throw error::Invalid(
        "Other machines can reach {}, so the server needs a token: set DREMLIN_TOKEN or --token",
        options.host);
  }
  return Socket::Listen(options.host, options.port);
}

// The first bytes that a client sends, which stay unread.
std::string PeekAtMethod(const Socket& socket) {
  std::string start(4, '\0');
  recv(socket.descriptor(), start.data(), start.size(), MSG_PEEK | MSG_WAITALL);
  return start;
}

// A web page can point a name of its own at 127.0.0.1, but not one of these.
void CheckHost(const Request& request) {
  const std::string host = HostName(request.headers.Get("Host"));
  if (IsLoopbackHost(host) || IsGoogleApiHost(host)) return;
  throw error::Of(Reason::kAccessDenied,
                  "Access Denied: the host name '{}' is not this machine's. Use 127.0.0.1 or "
                  "localhost, or give the server a token.",
                  host);
}

// Browsers send no Origin when a page embeds a script or an image, but they do say whose it is.
void CheckOrigin(const Request& request) {
  const std::string_view origin = request.headers.Get("Origin");
  const std::string_view site = request.headers.Get("Sec-Fetch-Site");
  const bool is_embedded = (site == "cross-site" || site == "same-site") &&
                           request.headers.Get("Sec-Fetch-Dest") != "document";
  if (!is_embedded && (origin.empty() || EqualsIgnoreCase(origin, request.BaseUrl()))) return;
  throw Error(Reason::kAccessDenied, "Access Denied: requests from other web pages are refused.");
}

// Closing with unread input would reset the connection, and the client would miss our answer.
void Linger(Socket& socket) {
  socket.EndWriting();
  socket.SetTimeout(2s);
  const auto deadline = std::chrono::steady_clock::now() + 10s;
  std::array<char, 1 << 16> discarded;
  while (socket.Read(discarded) > 0 && std::chrono::steady_clock::now() < deadline) {
  }
}

}  // namespace

Server::Server(ServerOptions options, Handler handler, Http2Handler http2)
    : options_(std::move(options)),
      handler_(std::move(handler)),
      http2_(std::move(http2)),
      acceptor_(ListenSafely(options_), [this](Socket& socket) { Serve(socket); }) {}

std::string Server::Url() const {
  std::string host = options_.host == "0.0.0.0" ? "127.0.0.1" : options_.host;
  if (host == "::") host = "::1";
  if (host.find(':') != std::string::npos) host = fmt::format("[{}]", host);
  return fmt::format("http://{}:{}", host, acceptor_.port());
}

void Server::Serve(Socket& socket) const {
  socket.SetTimeout(10min);
  const std::string method = PeekAtMethod(socket);
  if (method == "PRI ") return http2_(socket, /*has_shown_token=*/false);
  if (method == "CONN") return ServeTunnel(socket);
  ServeRequests(socket, [this](Request& request) { return Respond(request, handler_); });
  Linger(socket);
}

void Server::ServeTunnel(Socket& socket) const {
  Wire wire(socket);
  Request request = wire.ReadRequest().value();
  bool is_open = false;
  Response response = RespondOrFail([&] {
    return Respond(request, [&](Request&) {
      is_open = HostName(request.target) == kGrpcHost;
      return ErrorResponse(405, "invalid", "This server is not a proxy.");
    });
  });
  if (is_open) {
    socket.Write(kTunnelIsOpen);
    return http2_(socket, /*has_shown_token=*/true);
  }
  wire.WriteResponse(std::move(response));
}

Response Server::Respond(Request& request, const Handler& handler) const {
  if (options_.token.empty()) CheckHost(request);
  CheckOrigin(request);
  if (request.path() == "/healthz") return JsonResponse({{"status", "ok"}});
  // The console's own files hold no data, and must load before the page can ask for the token.
  const bool is_public = request.method == "GET" &&
                         (request.path() == "/" || request.path().starts_with("/_console/"));
  if (!options_.token.empty() && !is_public &&
      !BearsToken(request.headers.Get("Authorization"), options_.token)) {
    Response refusal =
        ErrorResponse(401, "authError", "This server needs its token, as a bearer token.");
    refusal.headers.Set("WWW-Authenticate", "Bearer");
    return refusal;
  }
  return handler(request);
}

bool BearsToken(std::string_view authorization, std::string_view token) {
  constexpr std::string_view kScheme = "Bearer ";
  return StartsWithIgnoreCase(authorization, kScheme) &&
         authorization.size() == kScheme.size() + token.size() &&
         CRYPTO_memcmp(authorization.data() + kScheme.size(), token.data(), token.size()) == 0;
}

void ServeRequests(Stream& stream, const Handler& handler) {
  Wire wire(stream);
  while (true) {
    std::optional<Request> request;
    try {
      request = wire.ReadRequest();
    } catch (const Error& malformed) {
      wire.WriteResponse(ErrorResponse(malformed));
    }
    if (!request || !wire.WriteResponse(RespondOrFail([&] { return handler(*request); }))) return;
  }
}

}  // namespace dremlin::http

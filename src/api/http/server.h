// The HTTP server, and the checks that keep other machines and web pages out of it.
#pragma once

#include <string>

#include "api/http/acceptor.h"
#include "api/http/router.h"

namespace dremlin::http {

struct ServerOptions {
  std::string host = "127.0.0.1";
  int port = 0;
  // When set, every request but /healthz must bear it. Needed for any host but loopback.
  std::string token;
};

// A client that has the token but cannot add it to its calls, as the proxy of `dremlin exec`, shows
// it once in a CONNECT request for this host, and then goes on in HTTP/2.
inline constexpr std::string_view kGrpcHost = "bigquerystorage.googleapis.com";

// Takes over a connection that speaks HTTP/2.
using Http2Handler = std::function<void(const Socket&, bool has_shown_token)>;

// Serves from construction to destruction.
class Server {
 public:
  Server(ServerOptions options, Handler handler, Http2Handler http2);

  // Where clients on this machine reach it.
  std::string Url() const;

 private:
  void Serve(Socket& socket) const;
  void ServeTunnel(Socket& socket) const;
  Response Respond(Request& request, const Handler& handler) const;

  ServerOptions options_;
  Handler handler_;
  Http2Handler http2_;
  Acceptor acceptor_;
};

// Whether the value of an Authorization header is the token.
bool BearsToken(std::string_view authorization, std::string_view token);

// Answers the requests on a stream until the client or a failure ends them.
void ServeRequests(Stream& stream, const Handler& handler);

}  // namespace dremlin::http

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

// Serves from construction to destruction.
class Server {
 public:
  Server(ServerOptions options, Handler handler);

  // Where clients on this machine reach it.
  std::string Url() const;

 private:
  void Serve(Socket& socket) const;
  Response Respond(Request& request) const;

  ServerOptions options_;
  Handler handler_;
  Acceptor acceptor_;
};

// Answers the requests on a stream until the client or a failure ends them.
void ServeRequests(Stream& stream, const Handler& handler);

}  // namespace dremlin::http

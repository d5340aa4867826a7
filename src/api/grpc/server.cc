#include "api/grpc/server.h"

#include <fcntl.h>

#include "api/grpc/read_sessions.h"
#include "api/grpc/transport.h"
#include "api/grpc/write_calls.h"
#include "api/http/server.h"
#include "base/module.h"

namespace dremlin::bigquery_storage {

Server::Server(warehouse::Warehouse& warehouse, std::string token)
    : token_(std::move(token)), read_(NewReadApi(warehouse)), write_(NewWriteApi(warehouse)) {}

Server::~Server() = default;

void Server::Adopt(const http::Socket& socket, bool has_shown_token) {
  try {
    Transport& transport = TransportFor(has_shown_token || token_.empty());
    const int own = fcntl(socket.descriptor(), F_DUPFD_CLOEXEC, 0);
    if (own < 0) throw http::ConnectionError("There are too many connections");
    fcntl(own, F_SETFL, O_NONBLOCK);
    transport.Adopt(own);
  } catch (const Error& failure) {
    // The client sees only that its connection closes.
    fmt::println(stderr, "dremlin: cannot serve gRPC: {}", failure.message());
    throw;
  }
}

Transport& Server::TransportFor(bool is_trusted) {
  const std::scoped_lock lock(mutex_);
  std::unique_ptr<Transport>& transport = is_trusted ? trusting_ : checking_;
  if (!transport) {
    transport = Module<Transports>().Start(
        {*read_, *write_, [this, is_trusted](std::string_view authorization) {
           return is_trusted || http::BearsToken(authorization, token_);
         }});
  }
  return *transport;
}

}  // namespace dremlin::bigquery_storage

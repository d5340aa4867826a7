// Carries those of a command's connections that the proxy does not answer itself.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "api/http/client.h"
#include "api/http/socket.h"
#include "cli/data_folder.h"
#include "cli/exec/tls.h"

namespace dremlin::cli {

// Answers the client's CONNECT, and relays bytes until either end closes. It runs on threads of
// its own that share nothing, so that a slow remote host never delays our exit. `unread` is what
// the client has already sent for the host.
void StartTunnel(const http::Socket& client, std::string unread, http::Address host,
                 std::optional<http::Address> earlier_proxy);

// Answers the client's CONNECT, ends its TLS, and relays its gRPC calls to the server until either
// end closes. The calls need not bear the server's token.
void RelayGrpc(http::Socket& client, const GoogleTls& tls, const Endpoint& endpoint);

}  // namespace dremlin::cli

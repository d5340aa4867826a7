// Carries a command's HTTPS traffic for hosts other than Google's APIs, untouched.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "api/http/client.h"
#include "api/http/socket.h"

namespace dremlin::cli {

inline constexpr std::string_view kTunnelIsOpen = "HTTP/1.1 200 Connection established\r\n\r\n";

// Answers the client's CONNECT, and relays bytes until either end closes. It runs on threads of
// its own that share nothing, so that a slow remote host never delays our exit. `unread` is what
// the client has already sent for the host.
void StartTunnel(const http::Socket& client, std::string unread, http::Address host,
                 std::optional<http::Address> earlier_proxy);

}  // namespace dremlin::cli

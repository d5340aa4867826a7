#include "api/http/client.h"

#include "api/http/wire.h"
#include "base/ascii.h"
#include "base/error.h"

namespace dremlin::http {

Address Address::Parse(std::string_view url, int default_port) {
  constexpr std::string_view kScheme = "http://";
  std::string_view rest = url.substr(StartsWithIgnoreCase(url, kScheme) ? kScheme.size() : 0);
  const bool has_other_scheme = rest.find("://") != std::string_view::npos;
  rest = rest.substr(0, rest.find('/'));
  Address address;
  if (const size_t at = rest.rfind('@'); at != std::string_view::npos) {
    address.credentials = UrlDecode(rest.substr(0, at));
    rest.remove_prefix(at + 1);
  }
  address.authority = rest;
  address.host = HostName(rest);
  const size_t colon = rest.find(':', rest.rfind(']') + 1);
  const int64_t port = colon == std::string_view::npos
                           ? default_port
                           : ParseInteger(rest.substr(colon + 1)).value_or(0);
  if (has_other_scheme || address.host.empty() || port < 1 || port > UINT16_MAX) {
    throw error::Invalid("Cannot use the address '{}'; expected http://HOST:PORT", url);
  }
  address.port = static_cast<int>(port);
  return address;
}

struct Client::Connection {
  explicit Connection(const Address& address)
      : socket(Socket::Connect(address.host, address.port)) {}

  Socket socket;
  Wire wire{socket};
};

Client::Client(std::string_view url, std::string token)
    : address_(Address::Parse(url)), token_(std::move(token)) {}

Client::~Client() = default;

Response Client::Send(Request& request) {
  if (request.headers.Get("Host").empty()) request.headers.Set("Host", address_.authority);
  if (!token_.empty()) request.headers.Set("Authorization", "Bearer " + token_);
  std::unique_ptr<Connection> connection = std::move(connection_);
  // An idle connection has something to read only when the server has closed it.
  if (!connection || !connection->wire.IsReusable() || connection->socket.IsReadable()) {
    connection = std::make_unique<Connection>(address_);
  }
  connection->wire.WriteRequest(request);
  Response response = connection->wire.ReadResponse();
  connection_ = std::move(connection);
  return response;
}

}  // namespace dremlin::http

// Sends requests to one server over a connection that it keeps open.
#pragma once

#include <memory>
#include <string>
#include <string_view>

#include "api/http/message.h"

namespace dremlin::http {

struct Address {
  // Takes "http://HOST:PORT" or "HOST:PORT". A path is ignored.
  static Address Parse(std::string_view url, int default_port = 80);

  std::string host;
  int port = 0;
  // The host and port as written, for the Host header.
  std::string authority;
  // "USER:PASSWORD", if the URL has them.
  std::string credentials;
};

// For one thread at a time.
class Client {
 public:
  Client(std::string_view url, std::string token);
  ~Client();

  // The response's body must be read before the next request is sent.
  Response Send(Request& request);

 private:
  struct Connection;

  Address address_;
  std::string token_;
  std::unique_ptr<Connection> connection_;
};

}  // namespace dremlin::http

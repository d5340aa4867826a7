// BigQuery's Storage API over gRPC. It costs nothing until its first connection.
#pragma once

#include <memory>
#include <mutex>
#include <string>

#include "api/http/socket.h"

namespace dremlin::warehouse {
class Warehouse;
}

namespace dremlin::bigquery_storage {

class ReadApi;
class Transport;
class WriteApi;

class Server {
 public:
  // With a token, each call must bear it.
  Server(warehouse::Warehouse& warehouse, std::string token);
  ~Server();

  // Serves the connection on other threads; the caller may close its socket. The calls of a client
  // that has already shown the token need none.
  void Adopt(const http::Socket& socket, bool has_shown_token);

 private:
  Transport& TransportFor(bool is_trusted);

  std::string token_;
  std::unique_ptr<ReadApi> read_;
  std::unique_ptr<WriteApi> write_;
  std::mutex mutex_;
  std::unique_ptr<Transport> trusting_;
  std::unique_ptr<Transport> checking_;
};

}  // namespace dremlin::bigquery_storage

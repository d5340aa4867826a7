// Ends TLS for Google's API names, under a certificate authority that lasts as long as one command.
#pragma once

#include <memory>
#include <string>

#include "api/http/socket.h"

struct ssl_ctx_st;

namespace dremlin::cli {

// The authority may sign only for googleapis.com, and its key is discarded after one signature.
class GoogleTls {
 public:
  enum class Protocol { kHttp1, kHttp2 };

  GoogleTls();

  // The certificate that clients must trust, in PEM.
  const std::string& authority() const { return authority_; }

  // Shakes hands as the server. The socket must outlive the stream.
  std::unique_ptr<http::Stream> Accept(http::Socket& socket, Protocol protocol) const;

 private:
  std::string authority_;
  std::shared_ptr<ssl_ctx_st> context_;
};

// A new private key in PEM, of the kind that a service account has.
std::string NewRsaKey();

}  // namespace dremlin::cli

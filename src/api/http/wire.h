// HTTP/1.1 messages on a stream, for either end of a connection.
#pragma once

#include <memory>
#include <optional>
#include <string>

#include "api/http/message.h"
#include "api/http/socket.h"

namespace dremlin::http {

inline constexpr std::string_view kTunnelIsOpen = "HTTP/1.1 200 Connection established\r\n\r\n";

// Such as "HTTP/1.1 200 OK".
std::string StatusLine(int status);

// The body of a message that was read comes from the stream, and is valid until the next is read.
// Bytes that are not HTTP throw an Error; a broken stream throws ConnectionError.
class Wire {
 public:
  explicit Wire(Stream& stream);
  ~Wire();

  // Nothing when the client has closed the connection between requests.
  std::optional<Request> ReadRequest();
  // Answers the request last read. Returns whether the connection can take another.
  bool WriteResponse(Response response);

  void WriteRequest(Request& request);
  // Reads the answer to the request last written.
  Response ReadResponse();
  // Whether the last message was read to its end, and allows another.
  bool IsReusable() const;

  // What arrived after the last message, for a connection that becomes a tunnel.
  std::string TakeUnread();

 private:
  class Reader;

  void WriteMessage(std::string start_line, const Headers& headers, Body& body, bool with_content);

  Stream& stream_;
  std::unique_ptr<Reader> reader_;
  std::string method_;
};

}  // namespace dremlin::http

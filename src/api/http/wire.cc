#include "api/http/wire.h"

#include <boost/beast/http/basic_parser.hpp>
#include <boost/beast/http/status.hpp>

#include "base/ascii.h"
#include "base/error.h"
#include "base/limits.h"

namespace dremlin::http {
namespace {

namespace beast = boost::beast;
using ErrorCode = beast::error_code;
using Text = beast::string_view;

constexpr size_t kBufferBytes = size_t{64} * 1024;

struct Head {
  std::string method;
  std::string target;
  int status = 0;
  Headers headers;
};

// Beast parses; this keeps the head, and copies the body into `room`.
template <bool kIsRequest>
class Parser : public beast::http::basic_parser<kIsRequest> {
 public:
  Parser(Head& head, std::span<char>& room) : head_(head), room_(room) {
    this->header_limit(limits::kMaxHeaderBytes);
    this->body_limit(boost::none);
  }

 private:
  void on_request_impl(beast::http::verb, Text method, Text target, int, ErrorCode&) override {
    head_.method = method;
    head_.target = target;
  }
  void on_response_impl(int status, Text, int, ErrorCode&) override { head_.status = status; }
  void on_field_impl(beast::http::field, Text name, Text value, ErrorCode&) override {
    head_.headers.fields.emplace_back(name, value);
  }
  size_t on_body_impl(Text body, ErrorCode& failure) override {
    const size_t count = body.copy(room_.data(), room_.size());
    room_ = room_.subspan(count);
    if (count < body.size()) failure = beast::http::error::need_buffer;
    return count;
  }
  size_t on_chunk_body_impl(uint64_t, Text body, ErrorCode& failure) override {
    return on_body_impl(body, failure);
  }
  void on_trailer_field_impl(beast::http::field, Text, Text, ErrorCode&) override {}
  void on_header_impl(ErrorCode&) override {}
  void on_body_init_impl(const boost::optional<uint64_t>&, ErrorCode&) override {}
  void on_chunk_header_impl(uint64_t, Text, ErrorCode&) override {}
  void on_finish_impl(ErrorCode&) override {}

  Head& head_;
  std::span<char>& room_;
};

// These describe one connection, so they are never copied from one message to another.
bool IsFramingHeader(std::string_view name) {
  return EqualsIgnoreCase(name, "Content-Length") || EqualsIgnoreCase(name, "Transfer-Encoding") ||
         EqualsIgnoreCase(name, "Expect");
}

}  // namespace

std::string StatusLine(int status) {
  const std::string_view reason = obsolete_reason(beast::http::int_to_status(status));
  return fmt::format("HTTP/1.1 {} {}", status, reason);
}

class Wire::Reader {
 public:
  explicit Reader(Stream& stream) : stream_(stream) {}

  // Nothing if the stream ends before a message begins.
  template <bool kIsRequest>
  std::optional<Head> ReadHead(bool has_no_body) {
    auto& parser = parser_.emplace<Parser<kIsRequest>>(head_, room_);
    head_ = {};
    parser.skip(has_no_body);
    if (unread_.empty() && !Fill()) return std::nullopt;
    while (!parser.is_header_done()) Advance(parser);
    awaits_continue_ = EqualsIgnoreCase(head_.headers.Get("Expect"), "100-continue");
    return std::move(head_);
  }

  Body TakeBody() {
    const int64_t size = Visit([](auto& parser) -> int64_t {
      if (const auto length = parser.content_length()) return static_cast<int64_t>(*length);
      return parser.is_done() ? 0 : -1;
    });
    return Body([this](std::span<char> buffer) { return ReadBody(buffer); }, size);
  }

  // Reads past a small body that the handler did not want, to keep the connection.
  void SkipShortBody() {
    std::array<char, 4096> discarded;
    for (int i = 0; i < 16 && !awaits_continue_ && !failed_ && ReadBody(discarded) > 0; ++i) {
    }
  }

  bool IsReusable() {
    return !failed_ && Visit([](auto& parser) { return parser.is_done() && parser.keep_alive(); });
  }

  std::string TakeUnread() { return std::string(std::exchange(unread_, {})); }

 private:
  template <typename Function>
  std::invoke_result_t<Function, Parser<true>&> Visit(Function function) {
    if (auto* parser = std::get_if<Parser<true>>(&parser_)) return function(*parser);
    return function(std::get<Parser<false>>(parser_));
  }

  size_t ReadBody(std::span<char> buffer) {
    if (std::exchange(awaits_continue_, false)) stream_.Write("HTTP/1.1 100 Continue\r\n\r\n");
    room_ = buffer;
    return Visit([&](auto& parser) {
      while (!parser.is_done() && room_.size() == buffer.size()) Advance(parser);
      return buffer.size() - room_.size();
    });
  }

  template <bool kIsRequest>
  void Advance(Parser<kIsRequest>& parser) {
    failed_ = true;
    ErrorCode failure = beast::http::error::need_more;
    if (!unread_.empty()) {
      failure = {};
      unread_.remove_prefix(
          parser.put(boost::asio::buffer(unread_.data(), unread_.size()), failure));
    }
    if (failure == beast::http::error::need_more) {
      failure = {};
      if (!Fill()) parser.put_eof(failure);
      if (failure) throw ConnectionError("The connection ended in the middle of a message");
    }
    if (failure && failure != beast::http::error::need_buffer) {
      throw error::Invalid("Malformed HTTP message: {}", failure.message());
    }
    failed_ = false;
  }

  bool Fill() {
    const size_t held = unread_.size();
    if (held == kBufferBytes) throw error::Invalid("Malformed HTTP message: a line is too long");
    if (held > 0) std::memmove(buffer_.get(), unread_.data(), held);
    unread_ = {buffer_.get(), held};
    unread_ = {buffer_.get(), held + stream_.Read({buffer_.get() + held, kBufferBytes - held})};
    return unread_.size() > held;
  }

  Stream& stream_;
  std::unique_ptr<char[]> buffer_ = std::make_unique_for_overwrite<char[]>(kBufferBytes);
  std::string_view unread_;
  Head head_;
  std::span<char> room_;
  std::variant<std::monostate, Parser<true>, Parser<false>> parser_;
  bool awaits_continue_ = false;
  bool failed_ = false;
};

Wire::Wire(Stream& stream) : stream_(stream), reader_(std::make_unique<Reader>(stream)) {}
Wire::~Wire() = default;

std::optional<Request> Wire::ReadRequest() {
  method_.clear();
  std::optional<Head> head = reader_->ReadHead<true>(false);
  if (!head) return std::nullopt;
  method_ = head->method;
  Request request(std::move(head->method), std::move(head->target), reader_->TakeBody());
  request.headers = std::move(head->headers);
  return request;
}

bool Wire::WriteResponse(Response response) {
  reader_->SkipShortBody();
  const bool is_reusable = reader_->IsReusable();
  response.headers.Set("Connection", is_reusable ? "keep-alive" : "close");
  const bool with_content = method_ != "HEAD" && response.status != 204 && response.status != 304;
  WriteMessage(StatusLine(response.status), response.headers, response.body, with_content);
  return is_reusable;
}

void Wire::WriteRequest(Request& request) {
  method_ = request.method;
  WriteMessage(fmt::format("{} {} HTTP/1.1", request.method, request.target), request.headers,
               request.body, true);
}

Response Wire::ReadResponse() {
  std::optional<Head> head = reader_->ReadHead<false>(method_ == "HEAD" || method_ == "CONNECT");
  if (!head) throw ConnectionError("The server closed the connection without an answer");
  return {head->status, std::move(head->headers), reader_->TakeBody()};
}

bool Wire::IsReusable() const { return reader_->IsReusable(); }

std::string Wire::TakeUnread() { return reader_->TakeUnread(); }

void Wire::WriteMessage(std::string start_line, const Headers& headers, Body& body,
                        bool with_content) {
  std::string pending = std::move(start_line) + "\r\n";
  for (const auto& [name, value] : headers.fields) {
    // A value may be an object's metadata, which must not be able to start another header.
    if (IsFramingHeader(name) || value.find_first_of("\r\n") != std::string::npos) continue;
    fmt::format_to(std::back_inserter(pending), "{}: {}\r\n", name, value);
  }
  const bool is_chunked = body.size() < 0;
  pending += is_chunked ? "Transfer-Encoding: chunked\r\n\r\n"
                        : fmt::format("Content-Length: {}\r\n\r\n", body.size());
  if (with_content) {
    // Small pieces share a packet with the head; large ones go out uncopied.
    body.ReadEach([&](std::string_view piece) {
      if (is_chunked) pending += fmt::format("{:x}\r\n", piece.size());
      if (pending.size() + piece.size() <= kBufferBytes) {
        pending += piece;
      } else {
        stream_.Write(std::exchange(pending, {}));
        stream_.Write(piece);
      }
      if (is_chunked) pending += "\r\n";
    });
    if (is_chunked) pending += "0\r\n\r\n";
  }
  stream_.Write(pending);
}

}  // namespace dremlin::http

// Blocking TCP connections.
#pragma once

#include <chrono>
#include <span>
#include <stdexcept>
#include <string>
#include <string_view>

namespace dremlin::http {

// The other end has gone, or could not be reached.
class ConnectionError : public std::runtime_error {
 public:
  using runtime_error::runtime_error;
};

// Bytes both ways, in the clear or under TLS.
class Stream {
 public:
  virtual ~Stream() = default;

  // Returns 0 only at the end.
  virtual size_t Read(std::span<char> buffer) = 0;
  virtual void Write(std::string_view bytes) = 0;
};

class Socket : public Stream {
 public:
  static Socket Connect(const std::string& host, int port);
  // Port 0 takes a free one.
  static Socket Listen(const std::string& host, int port);

  explicit Socket(int descriptor) : descriptor_(descriptor) {}
  Socket(Socket&& other) noexcept;
  Socket& operator=(Socket&&) = delete;
  ~Socket() override;

  int descriptor() const { return descriptor_; }
  int LocalPort() const;

  size_t Read(std::span<char> buffer) override;
  void Write(std::string_view bytes) override;

  // Whether Read would return at once.
  bool IsReadable() const;
  void SetTimeout(std::chrono::seconds timeout) const;
  void SendAtOnce() const;
  void EndWriting() const;

 private:
  int descriptor_;
};

bool IsLoopbackHost(std::string_view host_name);

}  // namespace dremlin::http

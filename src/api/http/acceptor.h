// Serves each connection to a port on a thread of its own.
#pragma once

#include <condition_variable>
#include <functional>
#include <mutex>
#include <set>
#include <thread>

#include "api/http/socket.h"

namespace dremlin::http {

class Acceptor {
 public:
  // A connection closes when `serve` returns or throws.
  Acceptor(Socket listener, std::function<void(Socket&)> serve);
  // Stops accepting, wakes each thread that waits for its client, and waits for them all.
  ~Acceptor();

  int port() const { return listener_.LocalPort(); }

 private:
  void AcceptAll();
  void Start(int descriptor);
  void Serve(int descriptor);

  Socket listener_;
  std::function<void(Socket&)> serve_;
  std::mutex mutex_;
  std::condition_variable connection_closed_;
  std::set<int> open_;
  bool stopping_ = false;
  std::thread accepting_;
};

}  // namespace dremlin::http

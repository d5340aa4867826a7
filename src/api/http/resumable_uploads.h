// Uploads that arrive in several requests, and can go on after one of them breaks.
#pragma once

#include <deque>
#include <map>
#include <memory>
#include <mutex>
#include <string>

#include "api/http/upload.h"

namespace dremlin::http {

class ResumableUploads {
 public:
  ResumableUploads(objects::Store& store, UploadHandler handler)
      : store_(store), handler_(std::move(handler)) {}

  // The response's Location is where the bytes go.
  Response Begin(Request& request);
  // These take a request to that location.
  Response Continue(Request& request);
  Response Cancel(const Request& request);

 private:
  struct Session;

  std::shared_ptr<Session> Find(const Request& request);
  void Finish(Session& session, const Request& last);

  objects::Store& store_;
  UploadHandler handler_;
  std::mutex mutex_;
  std::map<std::string, std::shared_ptr<Session>> sessions_;
  // The newest finished uploads stay, for a client that missed the last response.
  std::deque<std::string> finished_;
};

}  // namespace dremlin::http

// Reads a MIME multipart body part by part, without holding any part in memory.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <string_view>

#include "api/http/message.h"

namespace dremlin::http {

// Takes what Google's tools send: either quote around the boundary, and CRLF or bare LF line ends.
class MultipartReader {
 public:
  explicit MultipartReader(Request& request);

  // The headers of the next part, or nothing after the last. Its content must then be read.
  std::optional<Headers> NextPart();
  void ReadContent(const std::function<void(std::string_view)>& take);
  std::string ReadContent(size_t limit);

 private:
  bool Fill();
  std::string ReadLine();

  Body& body_;
  std::string buffer_;
  std::string boundary_;
  std::string delimiter_;
};

// Reads "Name: value" lines up to the first empty one.
Headers ReadHeaderLines(const std::function<std::string()>& read_line);

}  // namespace dremlin::http

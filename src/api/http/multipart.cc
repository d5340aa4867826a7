#include "api/http/multipart.h"

#include "base/ascii.h"
#include "base/error.h"
#include "base/limits.h"

namespace dremlin::http {
namespace {

Error Malformed(std::string_view cause) {
  return error::Invalid("Malformed multipart body: {}.", cause);
}

std::string BoundaryOf(std::string_view content_type) {
  constexpr std::string_view kKey = "boundary=";
  const size_t key = ToLower(content_type).find(kKey);
  if (key == std::string::npos) throw Malformed("the Content-Type names no boundary");
  const std::string_view value = content_type.substr(key + kKey.size());
  if (value.starts_with('"') || value.starts_with('\'')) {
    return std::string(value.substr(1, value.find(value[0], 1) - 1));
  }
  return std::string(TrimSpace(value.substr(0, value.find(';'))));
}

}  // namespace

MultipartReader::MultipartReader(Request& request)
    : body_(request.body),
      boundary_("--" + BoundaryOf(request.headers.Get("Content-Type"))),
      delimiter_(boundary_) {
  ReadContent(limits::kMaxHeaderBytes);
}

std::optional<Headers> MultipartReader::NextPart() {
  const std::string rest_of_line = ReadLine();
  if (rest_of_line.starts_with("--")) return std::nullopt;
  delimiter_ = (rest_of_line.ends_with('\r') ? "\r\n" : "\n") + boundary_;
  return ReadHeaderLines([this] { return ReadLine(); });
}

void MultipartReader::ReadContent(const std::function<void(std::string_view)>& take) {
  while (true) {
    const size_t found = buffer_.find(delimiter_);
    const size_t safe = buffer_.size() - std::min(buffer_.size(), delimiter_.size());
    const size_t content = found == std::string::npos ? safe : found;
    if (content > 0) take(std::string_view(buffer_).substr(0, content));
    buffer_.erase(0, found == std::string::npos ? content : found + delimiter_.size());
    if (found != std::string::npos) return;
    if (!Fill()) throw Malformed("it ends before its last boundary");
  }
}

std::string MultipartReader::ReadContent(size_t limit) {
  std::string content;
  ReadContent([&](std::string_view piece) {
    if (content.size() + piece.size() > limit) throw Malformed("a part is too large");
    content += piece;
  });
  return content;
}

bool MultipartReader::Fill() {
  constexpr size_t kPieceBytes = size_t{128} * 1024;
  const size_t held = buffer_.size();
  buffer_.resize(held + kPieceBytes);
  buffer_.resize(held + body_.Read(std::span(buffer_).subspan(held)));
  return buffer_.size() > held;
}

std::string MultipartReader::ReadLine() {
  while (buffer_.find('\n') == std::string::npos && Fill()) {
    if (std::min(buffer_.find('\n'), buffer_.size()) > limits::kMaxHeaderBytes) {
      throw Malformed("a header line is too long");
    }
  }
  std::string line = buffer_.substr(0, buffer_.find('\n'));
  buffer_.erase(0, line.size() + 1);
  return line;
}

Headers ReadHeaderLines(const std::function<std::string()>& read_line) {
  Headers headers;
  size_t bytes = 0;
  for (std::string line = read_line(); !TrimSpace(line).empty(); line = read_line()) {
    bytes += line.size();
    if (bytes > limits::kMaxHeaderBytes) throw Malformed("a part's headers are too large");
    if (IsSpace(line[0]) && !headers.fields.empty()) {
      headers.fields.back().second += fmt::format(" {}", TrimSpace(line));
      continue;
    }
    const size_t colon = line.find(':');
    if (colon == std::string::npos) throw Malformed("a part has no empty line after its headers");
    headers.fields.emplace_back(line.substr(0, colon),
                                TrimSpace(std::string_view(line).substr(colon + 1)));
  }
  return headers;
}

}  // namespace dremlin::http

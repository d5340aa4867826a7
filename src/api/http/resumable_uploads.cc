#include "api/http/resumable_uploads.h"

#include "api/http/errors.h"
#include "api/http/json_fields.h"
#include "base/clock.h"
#include "base/ids.h"

namespace dremlin::http {
namespace {

constexpr size_t kMaxSessions = 10'000;
constexpr size_t kKeptFinishedSessions = 1'000;
constexpr int64_t kIdleMillis = int64_t{24} * 60 * 60 * 1000;

// "bytes FIRST-LAST/TOTAL", where a star stands for what is unknown.
struct ContentRange {
  std::optional<int64_t> first;
  std::optional<int64_t> last;
  std::optional<int64_t> total;
};

ContentRange ParseContentRange(std::string_view header) {
  if (header.empty()) return {.first = 0};
  const auto invalid = [&] { return error::Invalid("Failed to parse Content-Range: {}", header); };
  const auto number = [&](std::string_view text) -> std::optional<int64_t> {
    if (text == "*") return std::nullopt;
    const std::optional<int64_t> value = ParseInteger(text);
    // An empty file may come as "0--1/0".
    if (!value || *value < -1 || *value == INT64_MAX) throw invalid();
    return value;
  };
  constexpr std::string_view kUnit = "bytes ";
  const size_t slash = header.find('/');
  if (!header.starts_with(kUnit) || slash == std::string_view::npos) throw invalid();
  const std::string_view span = header.substr(kUnit.size(), slash - kUnit.size());
  ContentRange range{.total = number(header.substr(slash + 1))};
  if (span == "*") return range;
  const size_t dash = span.find('-');
  if (dash == std::string_view::npos) throw invalid();
  range.first = number(span.substr(0, dash));
  range.last = number(span.substr(dash + 1));
  if (!range.first || (range.last && range.total && *range.last >= *range.total)) throw invalid();
  return range;
}

// Bytes that have come before are skipped, since a client repeats a chunk when in doubt.
// A chunk that breaks off is kept so far, but one of the wrong size not at all.
void AppendChunk(objects::StagedFile& file, const ContentRange& range, Body& body) {
  const int64_t held = file.size();
  int64_t end = *range.first;
  if (end > held) {
    throw error::Invalid("The upload has {} bytes, but this chunk starts at byte {}.", held, end);
  }
  const auto refuse = [&](std::string_view how) {
    std::filesystem::resize_file(file.path(), held);
    throw error::Invalid("The chunk is too {} for its Content-Range or the upload's size.", how);
  };
  const int64_t most =
      std::min(range.last ? *range.last + 1 : INT64_MAX, range.total.value_or(INT64_MAX));
  body.ReadEach([&](std::string_view piece) {
    const int64_t skipped = std::clamp<int64_t>(held - end, 0, std::ssize(piece));
    end += std::ssize(piece);
    if (end > most) refuse("long");
    file.Append(piece.substr(skipped));
  });
  if (range.last ? end <= *range.last : !range.total && end < held) refuse("short");
}

std::optional<int64_t> StatedLength(const Request& request) {
  const std::string_view header = request.headers.Get("X-Upload-Content-Length");
  if (header.empty()) return std::nullopt;
  const std::optional<int64_t> length = ParseInteger(header);
  if (!length || *length < 0) throw error::Invalid("Invalid X-Upload-Content-Length: {}", header);
  return length;
}

Response Incomplete(const Request& request, int64_t size) {
  Response response{.status = 308};
  if (size > 0) response.headers.Set("Range", fmt::format("bytes=0-{}", size - 1));
  // Go's HTTP library would take a 308 for a redirect.
  if (request.headers.Get("X-GUploader-No-308") == "yes") {
    response.status = 200;
    response.headers.Set("X-Http-Status-Code-Override", "308");
  }
  return response;
}

}  // namespace

struct ResumableUploads::Session {
  std::string id;
  std::atomic<int64_t> used_millis = NowMillis();
  std::mutex mutex;
  Request first;
  std::optional<Upload> upload;
  std::optional<int64_t> total;  // Once a request has stated it.
  Response outcome;
};

Response ResumableUploads::Begin(Request& request) {
  auto session = std::make_shared<Session>();
  session->id = RandomId();
  session->total = StatedLength(request);
  session->upload = {ReadJsonObject(request),
                     std::string(request.headers.Get("X-Upload-Content-Type")), store_.Stage()};
  request.body = {};
  session->first = request;

  const std::scoped_lock lock(mutex_);
  const int64_t expired = NowMillis() - kIdleMillis;
  std::erase_if(sessions_, [&](const auto& entry) { return entry.second->used_millis < expired; });
  if (sessions_.size() >= kMaxSessions) {
    throw error::Of(Reason::kResourcesExceeded, "Too many resumable uploads are unfinished.");
  }
  sessions_[session->id] = session;
  Response response;
  response.headers.Set("Location", fmt::format("{}{}?uploadType=resumable&upload_id={}",
                                               request.BaseUrl(), request.path(), session->id));
  response.headers.Set("X-GUploader-UploadID", session->id);
  return response;
}

Response ResumableUploads::Continue(Request& request) {
  const std::shared_ptr<Session> session = Find(request);
  const std::scoped_lock lock(session->mutex);
  if (!session->upload) return session->outcome;

  objects::StagedFile& file = session->upload->file;
  ContentRange range = ParseContentRange(request.headers.Get("Content-Range"));
  if (!range.total) range.total = session->total;
  if (session->total && session->total != range.total) {
    throw error::Invalid("The upload's size is stated as {}, but was {} before.", *range.total,
                         *session->total);
  }
  if (range.first) AppendChunk(file, range, request.body);
  const int64_t size = file.size();
  if (range.total && size > *range.total) {
    throw error::Invalid("The upload has {} bytes, more than its stated {}.", size, *range.total);
  }
  session->total = range.total;
  const bool is_whole = range.total ? size == *range.total : range.first && !range.last;
  if (!is_whole) return Incomplete(request, size);
  Finish(*session, request);
  return session->outcome;
}

Response ResumableUploads::Cancel(const Request& request) {
  const std::shared_ptr<Session> session = Find(request);
  const std::scoped_lock lock(mutex_);
  sessions_.erase(session->id);
  return ErrorResponse(499, "clientClosedRequest", "The upload was cancelled.");
}

std::shared_ptr<ResumableUploads::Session> ResumableUploads::Find(const Request& request) {
  const std::string id = request.query.RequiredString("upload_id");
  const std::scoped_lock lock(mutex_);
  const auto found = sessions_.find(id);
  if (found == sessions_.end() ||
      found->second->first.principal->email != request.principal->email) {
    throw error::NotFound("Upload", id);
  }
  found->second->used_millis = NowMillis();
  return found->second;
}

void ResumableUploads::Finish(Session& session, const Request& last) {
  if (const std::string_view hash = last.headers.Get("X-Goog-Hash"); !hash.empty()) {
    session.first.headers.Set("X-Goog-Hash", std::string(hash));
  }
  session.outcome =
      RespondOrFail([&] { return handler_(session.first, *std::move(session.upload)); });
  session.upload.reset();

  const std::scoped_lock lock(mutex_);
  finished_.push_back(session.id);
  if (finished_.size() > kKeptFinishedSessions) {
    sessions_.erase(finished_.front());
    finished_.pop_front();
  }
}

}  // namespace dremlin::http

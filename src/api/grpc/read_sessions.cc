#include "api/grpc/read_sessions.h"

#include <deque>

#include "api/grpc/calls.h"
#include "api/grpc/row_blocks.h"
#include "base/ascii.h"
#include "base/ids.h"
#include "base/limits.h"
#include "warehouse/jobs/job_history.h"
#include "warehouse/query/table_read.h"

namespace dremlin::bigquery_storage {
namespace {

using warehouse::Result;

constexpr int64_t kSessionMicros = 6 * kMicrosPerHour;
constexpr size_t kMaxSessions = 10'000;
constexpr int64_t kMaxStreams = 1'000;
constexpr size_t kMaxStreamsWithSplits = 100'000;
constexpr int64_t kRowsPerStream = 500'000;
constexpr size_t kMaxRestrictionBytes = limits::kMebibyte;

// The rows of the sessions that were read last, so that their other streams need not read the table
// again.
class RecentRows {
 public:
  void Keep(const std::shared_ptr<const Result>& rows) {
    constexpr size_t kMaxMemoryBytes = 256 * limits::kMebibyte;
    constexpr size_t kMaxSpilledBytes = 8'192 * limits::kMebibyte;
    const std::scoped_lock lock(mutex_);
    std::erase(rows_, rows);
    rows_.push_front(rows);
    size_t memory = 0;
    size_t spilled = 0;
    const auto is_too_much = [&](const std::shared_ptr<const Result>& older) {
      memory += older->memory_bytes();
      spilled += older->spilled_bytes();
      return memory > kMaxMemoryBytes || spilled > kMaxSpilledBytes;
    };
    rows_.erase(std::find_if(rows_.begin() + 1, rows_.end(), is_too_much), rows_.end());
    if (rows_.size() > kMaxSessions) rows_.pop_back();
  }

 private:
  std::mutex mutex_;
  std::deque<std::shared_ptr<const Result>> rows_;
};

// A stream is a share of its session's rows, whose number is known only once they are read.
struct Share {
  double start = 0;
  double end = 1;
};

warehouse::TableReadRequest TableReadOf(const ReadSessionRequest& request) {
  if (request.row_restriction.size() > kMaxRestrictionBytes) {
    throw error::Invalid("A row restriction is limited to {} bytes", kMaxRestrictionBytes);
  }
  if (const double percent = request.sample_percent.value_or(0);
      std::isnan(percent) || percent < 0 || percent > 100) {
    throw error::Invalid("sample_percentage must be between 0 and 100, not {}", percent);
  }
  warehouse::TableReadRequest read{.table = ParseTablePath(request.table),
                                   .row_restriction{TrimSpace(request.row_restriction)},
                                   .as_of_micros = request.snapshot_micros,
                                   .sample_percent = request.sample_percent};
  for (const std::string& path : request.selected_fields) {
    read.columns.push_back(path.substr(0, path.find('.')));
  }
  return read;
}

int64_t StreamCount(const ReadSessionRequest& request, int64_t rows) {
  if (request.max_streams < 0 || request.preferred_min_streams < 0) {
    throw error::Invalid("A stream count must not be negative");
  }
  if (request.max_streams > 0 && request.preferred_min_streams > request.max_streams) {
    throw error::Invalid("preferred_min_stream_count must not exceed max_stream_count");
  }
  // A query's result may be in order, which only one stream can keep.
  const bool stays_whole =
      request.max_streams == 0 && warehouse::IsAnonymous(ParseTablePath(request.table));
  const int64_t by_size = stays_whole ? 1 : rows / kRowsPerStream + 1;
  return std::min({std::max<int64_t>(by_size, request.preferred_min_streams), rows, kMaxStreams,
                   request.max_streams > 0 ? request.max_streams : kMaxStreams});
}

struct Session {
  Session(const warehouse::Context& context, const ReadSessionRequest& request)
      : read(context, TableReadOf(request)),
        blocks(read.schema(), request),
        name(fmt::format("projects/{}/locations/{}/sessions/{}", context.project,
                         ToLower(read.location()), RandomId())),
        expiry_micros(context.start_micros + kSessionMicros),
        user_email(context.caller().email) {}

  std::string AddStream(Share share) {
    std::string stream = fmt::format("{}/streams/{}", name, streams.size());
    streams.emplace(stream, share);
    return stream;
  }

  warehouse::TableRead read;
  RowBlocks blocks;
  std::string name;
  int64_t expiry_micros;
  std::string user_email;
  std::unordered_map<std::string, Share> streams;
};

// Keeping a large table's rows would take longer than sending them.
bool SendWhileScanning(Session& session, const std::function<bool(RowBlock)>& send) {
  if (session.read.estimated_rows() < kRowsPerStream) return false;
  RowBlocks::Sender sender(session.blocks, session.read.estimated_rows(), 0, send);
  bool scanned = false;
  RunOnLargeStack([&] {
    scanned = session.read.ScanIfRepeatable(
        [&](std::span<const ColumnView> batch, size_t rows) { sender.Add(batch, 0, rows); });
  });
  sender.Flush();
  return scanned;
}

class ReadSessions final : public ReadApi {
 public:
  explicit ReadSessions(warehouse::Warehouse& warehouse) : warehouse_(warehouse) {}

  NewReadSession CreateSession(const PrincipalPtr& caller,
                               const ReadSessionRequest& request) override {
    const auto parent = IdsOf(request.parent, {"projects"});
    if (!parent) throw error::Invalid("'{}' is not of the form projects/PROJECT", request.parent);
    std::shared_ptr<Session> session;
    RunOnLargeStack([&] {
      session = std::make_shared<Session>(
          warehouse::Context{
              .warehouse = &warehouse_, .principal = caller, .project = parent->front()},
          request);
    });
    NewReadSession created{.name = session->name,
                           .expiry_micros = session->expiry_micros,
                           .schema = session->blocks.schema(),
                           .estimated_rows = session->read.estimated_rows(),
                           .estimated_bytes = session->read.estimated_bytes()};
    const auto count = static_cast<double>(StreamCount(request, created.estimated_rows));
    for (int i = 0; i < count; ++i) {
      created.streams.push_back(session->AddStream({i / count, (i + 1) / count}));
    }
    Remember(std::move(session));
    return created;
  }

  void ReadRows(const PrincipalPtr& caller, const std::string& stream, int64_t offset,
                const std::function<bool(RowBlock)>& send) override {
    if (offset < 0) throw error::Invalid("The offset must not be negative");
    const auto [session, share] = Find(*caller, stream);
    RunOnLargeStack([&] { session->read.CheckRights(caller); });
    if (offset == 0 && share.start == 0 && share.end == 1 && SendWhileScanning(*session, send))
      return;
    std::shared_ptr<const Result> rows;
    RunOnLargeStack([&] { rows = session->read.Rows(); });
    if (!rows) throw error::Of(Reason::kConditionNotMet, "session expired: {}", session->name);
    recent_.Keep(rows);
    const auto start = static_cast<size_t>(share.start * rows->rows());
    const auto end = static_cast<size_t>(share.end * rows->rows());
    if (std::cmp_greater(offset, end - start)) {
      throw error::Of(Reason::kConditionNotMet,
                      "there was an error operating on '{}': offset {} has not been allocated yet",
                      stream, offset);
    }
    RowBlocks::Sender sender(session->blocks, end - start, offset, send);
    rows->VisitRuns(start + offset, end - start - offset,
                    [&](std::span<const ColumnView> batch, size_t first, size_t last) {
                      sender.Add(batch, first, last);
                      return true;
                    });
    sender.Flush();
  }

  std::optional<std::pair<std::string, std::string>> Split(const PrincipalPtr& caller,
                                                           const std::string& stream,
                                                           double fraction) override {
    if (std::isnan(fraction) || fraction < 0 || fraction >= 1) {
      throw error::Invalid("The fraction must be between 0 and 1, not {}", fraction);
    }
    const auto [session, share] = Find(*caller, stream);
    const double size = share.end - share.start;
    const double middle = std::min(share.start + size * (fraction > 0 ? fraction : 0.5), share.end);
    const std::scoped_lock lock(mutex_);
    if (size * session->read.estimated_rows() < 2 ||
        session->streams.size() >= kMaxStreamsWithSplits) {
      return std::nullopt;
    }
    return std::pair{session->AddStream({share.start, middle}),
                     session->AddStream({middle, share.end})};
  }

 private:
  void Remember(std::shared_ptr<Session> session) {
    const std::scoped_lock lock(mutex_);
    while (!by_age_.empty() &&
           (by_age_.size() >= kMaxSessions || by_age_.front()->expiry_micros < NowMicros())) {
      by_name_.erase(by_age_.front()->name);
      by_age_.pop_front();
    }
    by_name_.emplace(session->name, session);
    by_age_.push_back(std::move(session));
  }

  std::pair<std::shared_ptr<Session>, Share> Find(const Principal& caller,
                                                  const std::string& stream) {
    if (!IdsOf(stream, {"projects", "locations", "sessions", "streams"})) {
      throw error::Invalid("'{}' is not the name of a read stream", stream);
    }
    const std::scoped_lock lock(mutex_);
    const auto found = by_name_.find(stream.substr(0, stream.rfind("/streams/")));
    if (found == by_name_.end() || !found->second->streams.contains(stream)) {
      throw error::NotFound("Stream", stream);
    }
    if (found->second->user_email != caller.email) {
      throw error::Of(Reason::kAccessDenied, "Access Denied: Stream {}: It is another user's.",
                      stream);
    }
    return {found->second, found->second->streams.at(stream)};
  }

  warehouse::Warehouse& warehouse_;
  RecentRows recent_;
  std::mutex mutex_;  // It also guards each session's streams.
  std::unordered_map<std::string, std::shared_ptr<Session>> by_name_;
  std::deque<std::shared_ptr<Session>> by_age_;
};

}  // namespace

std::unique_ptr<ReadApi> NewReadApi(warehouse::Warehouse& warehouse) {
  return std::make_unique<ReadSessions>(warehouse);
}

}  // namespace dremlin::bigquery_storage

#include "types/time_zone.h"

#include <unicode/basictz.h>
#include <unicode/tzrule.h>
#include <unicode/tztrans.h>

#include <map>
#include <memory>
#include <mutex>
#include <vector>

#include "base/error.h"
#include "types/calendar.h"
#include "types/text_scanner.h"

namespace dremlin {
namespace {

constexpr int kMaxOffsetMinutes = 14 * 60;

// The calendar, and so each zone's last rule, repeats every 400 years.
constexpr int64_t kCycleStart = DatetimeOf(StartOfYear(2100)).micros;
constexpr int64_t kCycleEnd = DatetimeOf(StartOfYear(2500)).micros;

int64_t FoldIntoCycle(int64_t micros) {
  if (micros < kCycleEnd) return micros;
  return kCycleStart + (micros - kCycleStart) % (kCycleEnd - kCycleStart);
}

std::optional<int> ParseOffset(std::string_view text) {
  TextScanner in(text);
  if (text.starts_with("UTC")) in.Skip(3);
  const bool negative = in.Take('-');
  int hours = 0;
  int minutes = 0;
  if (!(negative || in.Take('+')) || !in.TakeDigits(1, 2, hours)) return std::nullopt;
  if (!in.at_end() && !in.TakeDigits(in.Take(':') ? 1 : 2, 2, minutes)) return std::nullopt;
  return in.at_end() ? UtcOffset(negative, hours, minutes) : std::nullopt;
}

// ICU also knows Java's abbreviations, such as PST, which the tz database and BigQuery do not.
bool IsOnlyKnownToIcu(std::string_view name) {
  constexpr std::string_view kShortNames = "CET EET EST GMT HST MET MST PRC ROC ROK UCT WET";
  return name.starts_with("SystemV/") ||
         (name.size() == 3 && kShortNames.find(name) == std::string_view::npos);
}

std::unique_ptr<icu::TimeZone> LoadFromIcu(std::string_view name) {
  if (IsOnlyKnownToIcu(name)) return nullptr;
  const auto id = icu::UnicodeString::fromUTF8(name);
  icu::UnicodeString canonical;
  UBool is_listed = 0;
  UErrorCode status = U_ZERO_ERROR;
  icu::TimeZone::getCanonicalID(id, canonical, is_listed, status);
  if (U_FAILURE(status) || !is_listed) return nullptr;
  return std::unique_ptr<icu::TimeZone>(icu::TimeZone::createTimeZone(id));
}

}  // namespace

// A zone's history as spans of one offset, with an index that finds a span in constant time.
class TimeZone::Rules {
 public:
  // The rules come from ICU, whose data is part of its library, so no file has to be found.
  static const Rules* Find(std::string_view name) {
    static std::mutex mutex;
    static auto& loaded = *new std::map<std::string, Rules, std::less<>>;
    const std::scoped_lock lock(mutex);
    if (const auto found = loaded.find(name); found != loaded.end()) return &found->second;
    const auto zone = LoadFromIcu(name);
    if (!zone) return nullptr;
    return &loaded.emplace(name, Rules(dynamic_cast<icu::BasicTimeZone&>(*zone))).first->second;
  }

  int OffsetAt(int64_t micros) const { return SpanAt(FoldIntoCycle(micros))->offset; }

  int OffsetOfLocal(int64_t local) const {
    local = FoldIntoCycle(local);
    const Span* span = SpanAt(local - kMicrosPerDay);
    while (span->end != kForever &&
           local >= span->end + std::max(span[0].offset, span[1].offset) * kMicrosPerSecond) {
      ++span;
    }
    return span->offset;
  }

  bool RepeatsDates() const {
    const auto goes_back = [](const Span& before, const Span& after) {
      const auto day = [&](int offset, int64_t micros) {
        return (micros + offset * kMicrosPerSecond - kMinMicros) / kMicrosPerDay;
      };
      return day(after.offset, before.end) < day(before.offset, before.end - 1);
    };
    return std::ranges::adjacent_find(spans_, goes_back) != spans_.end();
  }

 private:
  static constexpr int64_t kForever = std::numeric_limits<int64_t>::max();
  static constexpr int kBucketBits = 43;  // About 100 days.

  struct Span {
    int64_t end;
    int offset;
  };

  explicit Rules(const icu::BasicTimeZone& zone) {
    UDate millis = static_cast<UDate>(kMinMicros) / 1000;
    icu::TimeZoneTransition change;
    while (true) {
      int32_t standard = 0;
      int32_t saving = 0;
      UErrorCode status = U_ZERO_ERROR;
      zone.getOffset(millis, /*local=*/0, standard, saving, status);
      spans_.push_back({kForever, (standard + saving) / 1000});
      if (!zone.getNextTransition(millis, /*inclusive=*/0, change)) break;
      millis = change.getTime();
      const int64_t end = static_cast<int64_t>(millis) * 1000;
      if (end >= kCycleEnd) break;
      spans_.back().end = end;
    }
    uint16_t span = 0;
    for (int64_t at = spans_[0].end; at < kCycleEnd; at += int64_t{1} << kBucketBits) {
      while (at >= spans_[span].end) ++span;
      first_span_of_bucket_.push_back(span);
    }
  }

  const Span* SpanAt(int64_t micros) const {
    if (micros < spans_[0].end) return spans_.data();
    const Span* span = &spans_[first_span_of_bucket_[(micros - spans_[0].end) >> kBucketBits]];
    while (micros >= span->end) ++span;
    return span;
  }

  std::vector<Span> spans_;
  std::vector<uint16_t> first_span_of_bucket_;
};

std::optional<int> UtcOffset(bool negative, int hours, int minutes) {
  const int total = hours * 60 + minutes;
  if (minutes > 59 || total > kMaxOffsetMinutes) return std::nullopt;
  return (negative ? -total : total) * 60;
}

TimeZone TimeZone::Fixed(int offset_seconds) {
  TimeZone zone;
  zone.fixed_offset_ = offset_seconds;
  return zone;
}

std::optional<TimeZone> TimeZone::Find(std::string_view name) {
  if (EqualsIgnoreCase(name, "UTC")) return TimeZone();
  if (const auto offset = ParseOffset(name)) return Fixed(*offset);
  TimeZone zone;
  zone.rules_ = Rules::Find(name);
  return zone.rules_ == nullptr ? std::nullopt : std::optional(zone);
}

TimeZone TimeZone::Prepare(std::string_view name) {
  if (name.empty()) throw error::InvalidQuery("Invalid empty time zone");
  if (const auto zone = Find(name)) return *zone;
  throw error::InvalidQuery("Invalid time zone: {}", name);
}

bool TimeZone::RepeatsDates() const { return rules_ != nullptr && rules_->RepeatsDates(); }

int TimeZone::RuleOffsetAt(Timestamp timestamp) const { return rules_->OffsetAt(timestamp.micros); }

int TimeZone::RuleOffsetOfLocal(Datetime local) const {
  return rules_->OffsetOfLocal(local.micros);
}

}  // namespace dremlin

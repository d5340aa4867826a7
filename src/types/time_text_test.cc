#include "types/time_text.h"

#include <gtest/gtest.h>

#include <random>

#include "types/calendar.h"
#include "types/time_format.h"

namespace dremlin {
namespace {

constexpr int kSamples = 2000;
constexpr auto kZones = std::to_array<std::string_view>(
    {"UTC", "-03:30", "Europe/Dublin", "America/Sao_Paulo", "Australia/Lord_Howe", "Pacific/Apia"});

class TimeText : public testing::Test {
 protected:
  int64_t Between(int64_t least, int64_t most) {
    return std::uniform_int_distribution<int64_t>(least, most)(random_);
  }

  // Half of them fall in the years in which zones changed their rules.
  Timestamp AnyTimestamp() {
    if (Between(0, 1) == 0) return {Between(kMinMicros, kMaxMicros)};
    return {Between(DatetimeOf(StartOfYear(1880)).micros, DatetimeOf(StartOfYear(2040)).micros)};
  }

  TimeZone AnyZone() { return TimeZone::Prepare(kZones[Between(0, kZones.size() - 1)]); }

  template <typename... Arguments>
  static std::string Text(const Arguments&... arguments) {
    std::string text;
    AppendText(text, arguments...);
    return text;
  }

 private:
  std::mt19937_64 random_{20'260'131};  // NOLINT(bugprone-random-generator-seed)
};

TEST_F(TimeText, ParsingReturnsWhatWasWritten) {
  for (int i = 0; i < kSamples; ++i) {
    const Timestamp timestamp = AnyTimestamp();
    const Datetime datetime{timestamp.micros};
    ASSERT_EQ(ParseTimestamp(Text(timestamp, AnyZone()), AnyZone()).OrThrow(), timestamp);
    ASSERT_EQ(ParseDatetime(Text(datetime)).OrThrow(), datetime);
    ASSERT_EQ(ParseDate(Text(DateOf(datetime))).OrThrow(), DateOf(datetime));
    ASSERT_EQ(ParseTime(Text(TimeOf(datetime))).OrThrow(), TimeOf(datetime));
  }
}

TEST_F(TimeText, AnIntervalKeepsEachFieldThroughText) {
  for (int i = 0; i < kSamples; ++i) {
    const int64_t scale = Between(0, 1) == 0 ? 20 : 120'000;
    const Interval interval{static_cast<int32_t>(Between(-scale, scale)),
                            static_cast<int32_t>(Between(-scale, scale)),
                            Between(-scale * kMicrosPerHour, scale * kMicrosPerHour)};
    const Interval parsed = ParseInterval(Text(interval)).OrThrow();
    ASSERT_EQ(std::tuple(parsed.months, parsed.days, parsed.micros),
              std::tuple(interval.months, interval.days, interval.micros));
  }
}

TEST_F(TimeText, AFormatModelReadsWhatItWrites) {
  for (const char* model : {"YYYY-MM-DD\"T\"HH24:MI:SS.FF6TZH:TZM", "YYYYDDDSSSSSFF9 TZHTZM",
                            "Month DD, RRRR HH12:MI:SS.FF6 p.m. TZH TZM"}) {
    const TimeFormat format = TimeFormat::Prepare(model);
    for (int i = 0; i < kSamples; ++i) {
      const Timestamp timestamp = AnyTimestamp();
      std::string text;
      format.Append(text, timestamp, AnyZone());
      ASSERT_EQ(format.ParseTimestamp(text, AnyZone(), {}).OrThrow(), timestamp) << text;
    }
  }
}

TEST_F(TimeText, AFormatModelTakesMissingDigitsFromTheCurrentYear) {
  const auto year_of = [](std::string_view model, std::string_view text, int current) {
    const Timestamp now{DatetimeOf(StartOfYear(current)).micros};
    return ToCivil(TimeFormat::Prepare(model).ParseDate(text, now).OrThrow()).year;
  };
  EXPECT_EQ(year_of("YY", "87", 2026), 2087);
  EXPECT_EQ(year_of("Y", "1", 2026), 2021);
  EXPECT_EQ(year_of("RR", "49", 2026), 2049);
  EXPECT_EQ(year_of("RR", "50", 2026), 1950);
  EXPECT_EQ(year_of("RR", "49", 2070), 2149);
  EXPECT_EQ(year_of("RR", "50", 2070), 2050);
  EXPECT_EQ(year_of("MM", "7", 2026), 2026);
}

TEST_F(TimeText, ALocalTimeNamesItsEarliestInstant) {
  for (int i = 0; i < kSamples * 10; ++i) {
    const TimeZone zone = AnyZone();
    const Timestamp timestamp = AnyTimestamp();
    const Timestamp earliest = zone.FromLocal(zone.ToLocal(timestamp));
    ASSERT_LE(earliest, timestamp);
    ASSERT_EQ(zone.ToLocal(earliest), zone.ToLocal(timestamp));
  }
}

}  // namespace
}  // namespace dremlin

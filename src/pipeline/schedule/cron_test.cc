#include "pipeline/schedule/cron.h"

#include <gtest/gtest.h>

#include "base/error.h"
#include "types/calendar.h"

namespace dremlin::pipeline {
namespace {

// The next times after a midnight in UTC, as "MM-DD hh:mm" in UTC.
std::string Times(std::string_view text, CivilDate from, int count, const char* zone = "UTC") {
  std::vector<std::string> times;
  for (Timestamp time{DatetimeOf(FromCivil(from)).micros}; count > 0; --count) {
    time = Cron(text).NextAfter(time, TimeZone::Prepare(zone));
    const CivilDate date = ToCivil(DateOf(Datetime{time.micros}));
    const CivilTime clock = ToCivil(TimeOf(Datetime{time.micros}));
    times.push_back(
        fmt::format("{:02}-{:02} {:02}:{:02}", date.month, date.day, clock.hour, clock.minute));
  }
  return fmt::to_string(fmt::join(times, ", "));
}

TEST(Cron, TakesListsRangesStepsAndNames) {
  const CivilDate friday{2026, 1, 2};
  EXPECT_EQ(Times("*/25 * * * *", friday, 3), "01-02 00:25, 01-02 00:50, 01-02 01:00");
  EXPECT_EQ(Times("5,6 9-17/8 * * *", friday, 3), "01-02 09:05, 01-02 09:06, 01-02 17:05");
  EXPECT_EQ(Times("0 6 * * mon-fri", friday, 2), "01-02 06:00, 01-05 06:00");
  EXPECT_EQ(Times("0 6 * * SAT-SUN", friday, 3), "01-03 06:00, 01-04 06:00, 01-10 06:00");
  EXPECT_EQ(Times("0 0 * * 7", friday, 1), Times("@weekly", friday, 1));
  EXPECT_EQ(Times("0 0 29 FEB *", friday, 1), "02-29 00:00");
}

TEST(Cron, TakesEitherTheDayOrTheWeekday) {
  EXPECT_EQ(Times("0 0 7 * MON", {2026, 1, 2}, 3), "01-05 00:00, 01-07 00:00, 01-12 00:00");
}

TEST(Cron, FollowsTheClocksOfItsZone) {
  const char* berlin = "Europe/Berlin";
  EXPECT_EQ(Times("30 2 * * *", {2026, 3, 28}, 3, berlin), "03-28 01:30, 03-29 01:30, 03-30 00:30");
  EXPECT_EQ(Times("30 2 * * *", {2026, 10, 25}, 2, berlin), "10-25 00:30, 10-26 01:30");
  EXPECT_EQ(Times("30 * * * *", {2026, 10, 25}, 3, berlin),
            "10-25 00:30, 10-25 01:30, 10-25 02:30");
}

TEST(Cron, RefusesWhatIsMalformedOrNeverComes) {
  for (const char* text : {"", "* * * *", "60 * * * *", "*/0 * * * *", "5-1 * * * *", "1, * * * *",
                           "* * 0 * *", "* * * ANF *", "0 0 30 2 *", "@sometimes"}) {
    EXPECT_THROW(Cron{text}, Error) << text;
  }
}

}  // namespace
}  // namespace dremlin::pipeline

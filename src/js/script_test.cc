#include "js/script.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "base/error.h"

namespace dremlin::js {
namespace {

using testing::HasSubstr;

std::string FailureOf(const Script& script) {
  try {
    return "no failure, but " + js::Run(script);
  } catch (const Error& error) {
    return fmt::format("{}: {}", ReasonName(error.reason()), error.message());
  }
}

std::optional<std::string> Files(std::string_view operation, std::string_view argument) {
  if (operation != "réad") throw error::Invalid("cannot {}", operation);
  if (argument == "absent") return std::nullopt;
  return fmt::format("'text of {}'", argument);
}

TEST(Script, AsksItsHost) {
  const Code code{"main.js", R"(
      let refusal;
      try { host('write', 'a'); } catch (error) { refusal = error.message; }
      [evaluate(host('réad', '😀.js'), 'a.js'), typeof host('réad', 'absent'), refusal].join())"};
  EXPECT_EQ(js::Run({code, Files}), "text of 😀.js,undefined,cannot write");
}

TEST(Script, AwaitsItsResult) { EXPECT_EQ(js::Run({{"main.js", "Promise.resolve(42)"}}), "42"); }

TEST(Script, NamesTheFileThatThrew) {
  EXPECT_EQ(FailureOf({{"main.js", R"(evaluate('\n  null.x', 'inner.js'))"}}),
            "invalidQuery: TypeError: Cannot read properties of null (reading 'x') at inner.js "
            "line 2, columns 7-8");
}

TEST(Script, StopsAtItsLimits) {
  const Code endless{"main.js", "for (;;) host('again');"};
  EXPECT_THAT(FailureOf({.code = endless, .time_limit = std::chrono::milliseconds(50)}),
              HasSubstr("timed out"));
  EXPECT_THAT(FailureOf({.code = {"main.js", "const kept = []; for (;;) kept.push([kept.length]);"},
                         .memory_bytes = 64 * limits::kMebibyte}),
              HasSubstr("out of memory"));
  std::stop_source source;
  source.request_stop();
  EXPECT_THAT(FailureOf({.code = endless, .stop = source.get_token()}), HasSubstr("stopped"));
}

}  // namespace
}  // namespace dremlin::js

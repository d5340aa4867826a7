#include "types/json_text.h"

#include <gtest/gtest.h>
#include <rapidcheck/gtest.h>

#include "base/encoding.h"
#include "types/json_cursor.h"

namespace dremlin {
namespace {

using nlohmann::json;

std::string AnyText() {
  std::string text;
  for (int size = *rc::gen::inRange(0, 20); size > 0; --size) {
    AppendUtf8(text, *rc::gen::oneOf(rc::gen::inRange(0, 0x80), rc::gen::just<int>('"'),
                                     rc::gen::inRange(0xE000, 0x11000)));
  }
  return text;
}

json AnyJson(int depth) {
  const int kind = *rc::gen::resize(100, rc::gen::inRange(0, depth == 0 ? 5 : 9));
  if (kind == 0) return nullptr;
  if (kind == 1) return *rc::gen::arbitrary<bool>();
  if (kind == 2) return *rc::gen::arbitrary<int64_t>();
  if (kind == 3) return *rc::gen::arbitrary<int32_t>() / 16.0;
  if (kind == 4) return AnyText();
  json container = kind % 2 == 0 ? json::array() : json::object();
  for (int size = *rc::gen::inRange(0, 5); size > 0; --size) {
    (container.is_array() ? container.emplace_back() : container[AnyText()]) = AnyJson(depth - 1);
  }
  return container;
}

RC_GTEST_PROP(CanonicalJson, AgreesWithAnotherWriterWhateverTheSpelling, ()) {
  const json value = AnyJson(3);
  RC_ASSERT(CanonicalJson(value.dump(2, ' ', /*ensure_ascii=*/true)).OrThrow() == value.dump());
  RC_ASSERT(CanonicalJson(value.dump()).OrThrow() == value.dump());
}

bool Overflows(std::string_view text) {
  return CanonicalJson(text, WideNumberMode::kRound)
      .error()
      .message()
      .starts_with("number overflow");
}

RC_GTEST_PROP(CanonicalJson, AcceptsDamagedTextOnlyIfAnotherParserDoes, ()) {
  std::string text = AnyJson(2).dump(-1, ' ', /*ensure_ascii=*/true);
  const size_t at = *rc::gen::resize(100, rc::gen::inRange<size_t>(0, text.size()));
  text.replace(at, *rc::gen::inRange(0, 2), *rc::gen::inRange(0, 2),
               *rc::gen::elementOf(std::string("{}[],:\"\\'.-+0eu \n")));
  RC_ASSERT(static_cast<bool>(CanonicalJson(text, WideNumberMode::kRound)) == json::accept(text));
  JsonCursor cursor(text);
  const bool is_skipped = cursor.ReadValue() && cursor.AtEnd();
  // Skipping does not notice a number that overflows.
  if (is_skipped != json::accept(text)) RC_ASSERT(Overflows(text));
}

RC_GTEST_PROP(CanonicalJson, KeepsEveryFiniteNumber, (uint64_t bits)) {
  const auto number = std::bit_cast<double>(bits * 0x9E3779B97F4A7C15);
  RC_PRE(std::isfinite(number));
  std::string text;
  AppendJsonNumber(text, number);
  RC_ASSERT(CanonicalJson(text).OrThrow() == text);
  RC_ASSERT(std::strtod(text.c_str(), nullptr) == number);
}

TEST(CanonicalJson, SortsKeysAndKeepsTheFirstOfEach) {
  EXPECT_EQ(*CanonicalJson(R"({"b":1, "a":{"y":1,"x":2,"y":3}, "\u0062":2})"),
            R"({"a":{"x":2,"y":1},"b":1})");
}

TEST(CanonicalJson, NestsFiveHundredDeep) {
  const auto nested = [](size_t depth) {
    return std::string(depth, '[') + std::string(depth, ']');
  };
  EXPECT_TRUE(CanonicalJson(nested(500)));
  EXPECT_FALSE(CanonicalJson(nested(501)));
  EXPECT_FALSE(CanonicalJson(nested(1'000'000)));
}

}  // namespace
}  // namespace dremlin

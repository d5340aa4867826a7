#include "js/function.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "base/error.h"
#include "types/batch.h"
#include "types/value.h"
#include "types/value_text.h"

namespace dremlin::js {
namespace {

// What a legacy function with that body emits for the row {n: 2}, or its error.
std::string Emitted(std::string_view body) {
  const Type row = Type::StructOf({{"n", kInt64}});
  const Field result{.kind = kStruct,
                     .mode = Mode::kRepeated,
                     .fields = {{.name = "id", .kind = kInt64, .mode = Mode::kRequired},
                                {.name = "tags", .mode = Mode::kRepeated}}};
  const std::string code =
      fmt::format("bigquery.defineFunction('f', [], [], (row, emit) => {{ {} }});", body);
  const Function function(std::make_shared<Session>(), {.kind = Definition::Kind::kRows,
                                                        .body = {"f"},
                                                        .libraries = {{"inline", code}},
                                                        .arguments = {Field::Of("row", row)},
                                                        .result = result});
  const Value argument = Value::Build(row, [](Output out) { out.field(0).Set(int64_t{2}); });
  try {
    Column emitted(result.type(), 1);
    function.Call({&argument.view(), 1}, 1, emitted, [] { return false; });
    return ToLiteral({emitted.View(), 0});
  } catch (const Error& error) {
    return error.message();
  }
}

TEST(RowFunction, EmitsEachRowAsItIsAtTheTime) {
  EXPECT_EQ(Emitted("out = {id: row.n + 1, tags: []}; emit(out); out.tags.push(7); emit(out);"),
            R"([(3, []), (3, ["7"])])");
  EXPECT_EQ(Emitted(""), "[]");
}

TEST(RowFunction, RefusesRowsThatDoNotFit) {
  EXPECT_EQ(Emitted("emit({})"), "The required output field id was not set");
  EXPECT_THAT(Emitted("emit({id: 1, tags: 'a'})"), testing::HasSubstr("to type ARRAY<STRING>"));
  EXPECT_THAT(Emitted("for (;;) emit({id: 1})"), testing::HasSubstr("for one row exceeds"));
}

TEST(RowFunction, CannotHideARowThatDoesNotFit) {
  EXPECT_EQ(Emitted("try { emit({}) } catch {} emit({id: 1})"),
            "The required output field id was not set");
}

}  // namespace
}  // namespace dremlin::js

#include "functions/json/editing.h"

#include <gtest/gtest.h>
#include <rapidcheck/gtest.h>

#include "types/json_text.h"

namespace dremlin::functions::json {
namespace {

Path AnyPath() {
  std::string text = "$";
  for (int steps = *rc::gen::resize(100, rc::gen::inRange(1, 4)); steps > 0; --steps) {
    text += *rc::gen::element<std::string>(".a", ".b", R"(."c\"")", "[0]", "[1]", "[3]");
  }
  return {text, Dialect::kMutator};
}

RC_GTEST_PROP(JsonEditing, LeavesCanonicalText, ()) {
  std::string json = "null";
  for (int edits = *rc::gen::inRange(0, 40); edits > 0; --edits) {
    const int edit = *rc::gen::element(0, 0, 0, 1, 2, 3, 4);
    if (edit == 0) SetAt(json, AnyPath(), *rc::gen::element<std::string>("1", "[]", "{}"), true);
    if (edit == 1) RemoveAt(json, AnyPath());
    if (edit == 2) InsertAt(json, AnyPath(), *rc::gen::element<std::string>("", "2", "3,null"));
    if (edit == 3) AppendAt(json, AnyPath(), *rc::gen::element<std::string>("", "4", "[],5"));
    if (edit == 4) StripNullsAt(json, AnyPath(), {true, *rc::gen::arbitrary<bool>()});
    RC_ASSERT(CanonicalJson(json).OrThrow() == json);
  }
}

RC_GTEST_PROP(JsonEditing, WhatIsSetIsFoundAgain, ()) {
  std::string json = "null";
  for (int value = 0; value < 10; ++value) {
    const std::string before = json;
    const Path path = AnyPath();
    SetAt(json, path, std::to_string(value), /*create_if_missing=*/true);
    JsonCursor cursor(json);
    if (Enter(cursor, path)) {
      RC_ASSERT(std::string(*cursor.ReadValue()) == std::to_string(value));
    } else {
      RC_ASSERT(json == before);
    }
  }
}

}  // namespace
}  // namespace dremlin::functions::json

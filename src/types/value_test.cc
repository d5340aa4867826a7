#include "types/value.h"

#include <gtest/gtest.h>

#include "types/batch.h"

namespace dremlin {
namespace {

TEST(Value, CopiesNestedValuesWithTheirNulls) {
  const Type type = Type::ArrayOf(Type::StructOf({{"n", kInt64}, {"s", kString}}));
  const Value value = Value::Build(type, [](Output out) {
    out.BeginArray();
    for (int64_t i = 0; i < 200; ++i) {
      const Output element = out.AppendElement();
      if (i % 3 == 0) {
        element.SetNull();
      } else {
        element.field(0).Set(i);
        element.field(1).Set(std::string(i, 'x'));
      }
    }
  });

  const Value copy(value.cell());
  EXPECT_TRUE(Compare(copy.cell(), value.cell()) == 0);
  EXPECT_TRUE(copy.cell()[99][1].is_null());
  EXPECT_EQ(copy.cell()[100][1].As<std::string_view>(), std::string(100, 'x'));
}

TEST(Value, OrdersNullThenNanThenNumbers) {
  const std::vector<Value> ascending = {Value::Null(kFloat64), Value::Float64(NAN),
                                        Value::Float64(-INFINITY), Value::Float64(0)};
  for (size_t i = 1; i < ascending.size(); ++i) {
    EXPECT_TRUE(Compare(ascending[i - 1].cell(), ascending[i].cell()) < 0) << i;
  }
  EXPECT_TRUE(Compare(Value::Float64(-0.0).cell(), Value::Float64(0).cell()) == 0);
}

}  // namespace
}  // namespace dremlin

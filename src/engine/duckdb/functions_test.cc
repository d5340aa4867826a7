// Every scalar signature gives one answer, whether it is folded, run on a column or called as SAFE.
#include <gtest/gtest.h>

#include <random>

#include "engine/duckdb/test_engine.h"
#include "functions/library.h"
#include "functions/signature_text.h"
#include "sql/plan/build.h"
#include "types/geography.h"

namespace dremlin::engine {
namespace {

using namespace functions;
namespace plan = sql::plan;

template <typename T>
std::vector<Value> ValuesOf(const Type& type, std::initializer_list<T> contents) {
  std::vector<Value> values;
  for (const T& content : contents) values.push_back(Value::Of(type, content));
  return values;
}

std::vector<Value> Parsed(const Type& type, std::initializer_list<std::string_view> texts) {
  const auto& casts = Library::Builtin().Find("$CAST")->signatures();
  const auto cast = std::ranges::find_if(casts, [&](const Signature& signature) {
    return signature.result.type == type && signature.parameters[0].type.is(kString);
  });
  std::vector<Value> values;
  for (const std::string_view text : texts) {
    plan::Exprs operands{plan::Constant(Value::String(text))};
    operands.resize(cast->parameters.size(), plan::Constant(Value::String("UTC")));
    values.push_back(*plan::Make(type, plan::Call{&*cast}, operands)->As<Value>());
  }
  return values;
}

std::vector<Value> Samples(const Type& type) {
  using Text = std::string_view;
  constexpr double kInfinity = std::numeric_limits<double>::infinity();
  switch (type.kind()) {
    case kBool:
      return ValuesOf(type, {true, false});
    case kInt64:
      return ValuesOf<int64_t>(type, {0, 1, 2, -1, 7, 65, INT64_MAX, INT64_MIN});
    case kFloat64:
      return ValuesOf(type, {0.0, 0.5, -2.5, 3.0, 1e308, kInfinity, std::nan("")});
    case kString:
    case kBytes:
      return ValuesOf<Text>(
          type, {"", "a", "12", "$.a", "%Y", "(a|b)+", "Größe und Maß, a1", "2026-02-03"});
    case kJson:
      return ValuesOf<Text>(type, {"null", "1", "\"a\"", R"({"a":[1,2.5,{"b":true}]})"});
    case kGeography:
      return {Value::Of(type, ParseGeography("POINT(1 2)").OrThrow()),
              Value::Of(type, ParseGeography("LINESTRING(0 0, 1 1)").OrThrow())};
    case kNumeric:
    case kBigNumeric:
      return Parsed(type, {"0", "1.5", "-2.000000001", "99999999999999999999999999999"});
    case kTime:
      return Parsed(type, {"00:00:00", "23:59:59.999999"});
    case kInterval:
      return Parsed(type, {"0-0 1 0:0:0", "1-2 -3 4:5:6.7"});
    case kRange:
      return Parsed(type, {"[2026-01-01, 2026-01-09)", "[UNBOUNDED, 2026-01-03)"});
    case kArray: {
      const std::vector<Value> elements = Samples(type.element());
      return ValuesOf<std::vector<Cell>>(type, {{}, {elements[1].cell(), elements[0].cell()}});
    }
    case kStruct:
      return {Value::Null(type), Value::Null(type)};
    default:
      return Parsed(type, {"0001-01-01", "2024-02-29", "2026-03-08", "9999-12-31"});
  }
}

Type TypeFor(const Parameter& parameter) {
  if (parameter.pattern == kConcrete) return parameter.type;
  if (parameter.pattern == kRangeOfT1) return Type::RangeOf(kDate);
  return parameter.pattern == kArrayOfT1 || parameter.pattern == kAnyArray ? Type::ArrayOf(kInt64)
                                                                           : kInt64;
}

class FunctionsTest : public testing::Test {
 protected:
  Value Pick(const std::vector<Value>& values) { return values[random_() % values.size()]; }

  plan::Exprs Arguments(const Signature& signature) {
    plan::Exprs arguments;
    const auto add = [&](const Value& value) { arguments.push_back(plan::Constant(value)); };
    std::vector<Parameter> parameters = signature.parameters;
    std::ranges::stable_partition(parameters, std::not_fn(&Parameter::repeated));
    for (const Parameter& parameter : parameters) {
      if (parameter.pattern == kIntervalWords) add(Pick(Samples(kInt64)));
      if (!parameter.date_parts.empty()) {
        add(Value::Int64(
            static_cast<int64_t>(parameter.date_parts[random_() % parameter.date_parts.size()])));
      } else if (parameter.default_value && (parameter.constant || parameter.named_only)) {
        add(*parameter.default_value);
      } else if (!parameter.enum_words.empty()) {
        add(Value::String(parameter.enum_words[0]));
      } else if (parameter.pattern == kStatementTime) {
        add(Value::Of(kTimestamp, Timestamp{}));
      } else if (parameter.pattern >= kZone) {
        add(Value::String("America/New_York"));
      } else {
        add(random_() % 10 == 0 ? Value::Null(TypeFor(parameter))
                                : Pick(Samples(TypeFor(parameter))));
      }
    }
    return arguments;
  }

  // Absent if the analyzer would refuse the call.
  static std::optional<Type> ResultType(const Signature& signature, const plan::Exprs& arguments) {
    std::vector<ArgumentInfo> infos;
    for (const plan::ExprPtr& argument : arguments)
      infos.push_back({argument->type, *argument->As<Value>()});
    try {
      if (signature.check != nullptr) signature.check(infos);
      return signature.result_type != nullptr ? signature.result_type(infos)
                                              : TypeFor(signature.result);
    } catch (const Error&) {
      return std::nullopt;
    }
  }

  std::vector<std::string> OnColumns(const plan::Call& call, const Type& type,
                                     const std::vector<plan::Exprs>& rows) {
    plan::Values values{.rows = rows};
    plan::Exprs operands;
    for (const plan::ExprPtr& argument : rows[0]) {
      operands.push_back(plan::Ref(values.columns.emplace_back(columns_.New(argument->type))));
    }
    const plan::Column result = columns_.New(type);
    return engine_.Rows(
        {plan::Extend(plan::Over({}, values), {{result, plan::Make(type, call, operands)}}),
         {result}});
  }

  std::string OnConstants(const plan::Call& call, const Type& type, const plan::Exprs& arguments) {
    const plan::ExprPtr folded = plan::Make(type, call, arguments);
    if (const auto* value = folded->As<Value>()) return ToLiteral(value->cell());
    const plan::Column result = columns_.New(type);
    return engine_.Rows({plan::Extend(plan::OneRow(), {{result, folded}}), {result}})[0];
  }

  // Returns the number of rows that it compared.
  size_t Check(const Signature& signature) {
    std::optional<Type> type;
    std::vector<plan::Exprs> all;
    std::vector<plan::Exprs> good;
    std::vector<std::string> safe_results;
    std::vector<std::string> results;
    for (int attempt = 0; attempt < 8; ++attempt) {
      const plan::Exprs arguments = Arguments(signature);
      const std::optional<Type> own = ResultType(signature, arguments);
      if (!own || own != type.value_or(*own)) continue;
      const plan::ExprPtr safe = plan::Make(*own, plan::Call{&signature, true}, arguments);
      // Not even SAFE hides a limit or a missing feature.
      if (signature.kernel.run != nullptr && safe->As<Value>() == nullptr) continue;
      type = own;
      all.push_back(arguments);
      safe_results.push_back(OnConstants({&signature, true}, *type, arguments));
      if (signature.kernel.run != nullptr &&
          !plan::Make(*type, plan::Call{&signature}, arguments)->As<Value>()) {
        EXPECT_EQ(safe_results.back(), "NULL");
        continue;
      }
      good.push_back(arguments);
      results.push_back(OnConstants({&signature}, *type, arguments));
      EXPECT_EQ(results.back(), safe_results.back());
    }
    if (!all.empty()) EXPECT_EQ(OnColumns({&signature, true}, *type, all), safe_results);
    if (!good.empty()) EXPECT_EQ(OnColumns({&signature}, *type, good), results);
    return all.size();
  }

 private:
  std::mt19937 random_{20260101};  // NOLINT(bugprone-random-generator-seed): the test is seeded.
  plan::ColumnFactory columns_;
  TestEngine engine_;
};

TEST_F(FunctionsTest, FoldingColumnsAndSafeAgree) {
  size_t compared = 0;
  for (const Function& function : Library::Builtin().functions()) {
    // These trust the analyzer to give them sound arguments.
    const bool is_internal =
        DisplayName(function).starts_with('$') && !function.name().ends_with("CAST");
    if (function.kind() != FunctionKind::kScalar || function.has(kVolatile) || is_internal)
      continue;
    for (const Signature& signature : function.signatures()) {
      SCOPED_TRACE(SignatureText(signature));
      if (signature.has_body()) EXPECT_NO_THROW(compared += Check(signature));
    }
  }
  EXPECT_GT(compared, 4000);
}

}  // namespace
}  // namespace dremlin::engine

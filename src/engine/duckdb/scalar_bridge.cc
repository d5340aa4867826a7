// Kernels and constants as DuckDB's scalar functions.
#include <duckdb/planner/expression/bound_constant_expression.hpp>

#include "engine/duckdb/lone_state.h"
#include "engine/duckdb/site_data.h"

namespace dremlin::engine {
namespace {

using duckdb::FunctionData;
using duckdb::LogicalType;
using duckdb::ScalarFunction;

struct LocalCache final : duckdb::FunctionLocalState {
  functions::KernelCache cache;
};

// A fallible function is not run on the dictionary of a column, whose entries WHERE may exclude.
duckdb::unique_ptr<FunctionData> BindKernel(duckdb::ClientContext& context,
                                            ScalarFunction& function, Expressions& arguments) {
  const CallSite& site = BindSite(context, function, arguments);
  if (site.kernel.can_fail && !site.safe) function.SetFallible();
  if (site.is_volatile) function.SetVolatile();
  return duckdb::make_uniq<SiteData>(site, &context.interrupted);
}

duckdb::unique_ptr<duckdb::FunctionLocalState> NewCache(
    duckdb::ExpressionState& /*state*/, const duckdb::BoundFunctionExpression& /*call*/,
    FunctionData* /*data*/) {
  return duckdb::make_uniq<LocalCache>();
}

// The arrays hold scalars, and neither they nor their elements are NULL.
void AccumulateElements(const functions::Accumulator& accumulator, const ColumnView& arrays,
                        size_t rows, ColumnWriter& result) {
  ColumnView elements = arrays.children[0];
  const auto* first = static_cast<const char*>(elements.data);
  const size_t width = SlotBytes(elements.type.kind()) & elements.row_mask;
  elements.validity = nullptr;
  for (size_t row = 0; row < rows; ++row) {
    const auto [offset, size] = arrays.Get<ArraySlot>(row);
    elements.data = first + offset * width;
    const LoneState state(accumulator);
    void* const only = state.get();
    accumulator.add({{&elements, 1}, size, &only, 0});
    accumulator.finish(only, {result, row});
  }
}

void RunKernel(duckdb::DataChunk& input, duckdb::ExpressionState& state, duckdb::Vector& result) {
  const auto& data = state.expr.Cast<duckdb::BoundFunctionExpression>().bind_info->Cast<SiteData>();
  const CallSite& site = data.site;
  auto& cache = duckdb::ExecuteFunctionState::GetFunctionState(state)->Cast<LocalCache>().cache;
  const std::vector<ColumnView> arguments = ArgumentViews(site, input.data.data(), input.size());
  const bool is_constant = !site.is_volatile && input.size() > 0 &&
                           std::ranges::all_of(arguments, &ColumnView::is_constant);
  ForwardingErrors([&] {
    VectorWriter writer(result, site.result);
    const size_t rows = is_constant ? 1 : input.size();
    if (site.kernel.run == nullptr)
      return AccumulateElements(site.accumulator, arguments[0], rows, writer);
    site.kernel.run(
        {arguments, rows, writer, site.safe, cache, site.user_function.get(), data.interrupted});
  });
  if (is_constant) result.SetVectorType(duckdb::VectorType::CONSTANT_VECTOR);
}

duckdb::unique_ptr<duckdb::Expression> BindConstant(duckdb::FunctionBindExpressionInput& input) {
  const auto& value =
      SiteAt<Value>(duckdb::ExpressionExecutor::EvaluateScalar(input.context, *input.children[0]));
  return duckdb::make_uniq<duckdb::BoundConstantExpression>(EngineValueOf(value.cell()));
}

void Fail(duckdb::DataChunk& input, duckdb::ExpressionState& /*state*/,
          duckdb::Vector& /*result*/) {
  if (input.size() > 0)
    ThrowThroughEngine(error::InvalidQuery("{}", input.GetValue(0, 0).ToString()));
}

}  // namespace

void RegisterScalarBridge(duckdb::ExtensionLoader& loader) {
  ScalarFunction kernel("kernel", {LogicalType::ANY}, LogicalType::ANY, RunKernel, BindKernel);
  kernel.varargs = LogicalType::ANY;
  kernel.SetNullHandling(duckdb::FunctionNullHandling::SPECIAL_HANDLING);
  kernel.SetInitStateCallback(NewCache);
  loader.RegisterFunction(kernel);

  ScalarFunction constant("constant", {LogicalType::ANY}, LogicalType::ANY, nullptr);
  constant.SetBindExpressionCallback(BindConstant);
  loader.RegisterFunction(constant);

  ScalarFunction fail("fail", {LogicalType::VARCHAR}, LogicalType::SQLNULL, Fail);
  fail.SetVolatile();
  fail.SetFallible();
  loader.RegisterFunction(fail);
}

}  // namespace dremlin::engine

#include "functions/javascript/calls.h"

#include "js/function.h"

namespace dremlin::functions {
namespace {

js::IsCancelled Watching(const std::atomic<bool>* interrupted) {
  return [interrupted] { return interrupted != nullptr && interrupted->load(); };
}

void CallScalar(const KernelCall& call) {
  call.user_function->Call(call.arguments, call.rows, call.result, Watching(call.interrupted));
}

void FinishGroups(const KernelCall& call) {
  call.user_function->Finish(call.arguments, call.rows, call.result, Watching(call.interrupted));
}

js::Group& GroupAt(void* state) { return adapter::StateAt<js::Group>(state); }

void AddRows(const AccumulatorCall& call) {
  const js::IsCancelled is_cancelled = Watching(call.interrupted);
  for (size_t row = 0; row < call.rows; ++row) {
    call.user_function->Add(GroupAt(call.states[row & call.state_mask]), call.arguments, row,
                            is_cancelled);
  }
}

constexpr Accumulator kGather{
    .state_bytes = sizeof(void*),
    .create = [](void* state) { new (state) js::Group*(); },
    .destroy = [](void* state) { delete *static_cast<js::Group**>(state); },
    .add = AddRows,
    .merge = [](void* state, void* later) { GroupAt(state).Merge(GroupAt(later)); },
    .finish = [](void* state, Output out) { out.Set(GroupAt(state).ToBytes()); }};

Signature SignatureOf(FunctionKind kind, Kernel kernel, Accumulator accumulator = {}) {
  static const Function kScalar(FunctionKind::kScalar, "$JAVASCRIPT", "", "");
  static const Function kAggregate(FunctionKind::kAggregate, "$JAVASCRIPT_GATHER", "", "");
  return {.function = kind == FunctionKind::kScalar ? &kScalar : &kAggregate,
          .result = kAnyType,
          .parameters = {Arg(kAnyType).Repeated()},
          .kernel = kernel,
          .accumulator = accumulator};
}

}  // namespace

const Signature& JavaScriptCall() {
  static const Signature kSignature = SignatureOf(FunctionKind::kScalar, {CallScalar});
  return kSignature;
}

const Signature& JavaScriptGather() {
  static const Signature kSignature = SignatureOf(FunctionKind::kAggregate, {}, kGather);
  return kSignature;
}

const Signature& JavaScriptFinish() {
  static const Signature kSignature = SignatureOf(FunctionKind::kScalar, {FinishGroups});
  return kSignature;
}

}  // namespace dremlin::functions

// The kernels, constants and row sources that lowered SQL names. Each appears there as its address,
// the first argument of one of four functions: kernel, accumulate, constant and row_source.
#pragma once

#include <deque>
#include <map>
#include <string>

#include "functions/accumulator.h"
#include "types/row_source.h"
#include "types/value.h"

namespace duckdb {
class ExtensionLoader;
class Value;
}  // namespace duckdb

namespace dremlin::engine {

struct CallSite {
  functions::Kernel kernel;
  functions::Accumulator accumulator;
  bool safe = false;
  bool is_volatile = false;
  Type result;
  std::vector<Type> arguments;
  std::shared_ptr<const js::Function> user_function;
};

struct ScanSite {
  std::shared_ptr<const RowSource> rows;
  std::vector<size_t> columns;  // The wanted ones. They come out as o0, o1 and so on.
};

class Bindings {
 public:
  // Equal calls get one address, so that the engine computes a repeated expression once.
  std::string Address(CallSite site);
  std::string Address(ScanSite site);
  std::string Address(Value value);

 private:
  std::map<std::string, CallSite> calls_;
  std::deque<ScanSite> scans_;
  std::deque<Value> values_;
};

const void* PointerAt(const duckdb::Value& address);

template <typename Site>
const Site& SiteAt(const duckdb::Value& address) {
  return *static_cast<const Site*>(PointerAt(address));
}

// Makes an Error survive its way through DuckDB, for ErrorOf.
[[noreturn]] void ThrowThroughEngine(const Error& error);

template <typename Work>
void ForwardingErrors(Work work) {
  try {
    work();
  } catch (const Error& error) {
    ThrowThroughEngine(error);
  }
}

void RegisterScalarBridge(duckdb::ExtensionLoader& loader);
void RegisterAggregateBridge(duckdb::ExtensionLoader& loader);
void RegisterScanBridge(duckdb::ExtensionLoader& loader);

}  // namespace dremlin::engine

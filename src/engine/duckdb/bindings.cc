#include "engine/duckdb/bindings.h"

#include <duckdb.hpp>

namespace dremlin::engine {
namespace {

std::string AddressText(const void* pointer) {
  return std::to_string(std::bit_cast<int64_t>(pointer));
}

}  // namespace

std::string Bindings::Address(CallSite site) {
  std::string key = fmt::format("{} {} {}{}{} {}", fmt::ptr(site.kernel.run),
                                fmt::ptr(site.accumulator.finish), site.kernel.can_fail, site.safe,
                                site.is_volatile, fmt::ptr(site.accumulator.add));
  for (const Type& type : site.arguments) key += fmt::format("\n{}{}", type, type.HasCollation());
  key += fmt::format("{} {}", site.result, fmt::ptr(site.user_function.get()));
  // The engine takes calls of one site for the same value.
  if (site.is_volatile) key += fmt::format(" {}", calls_.size());
  return AddressText(&calls_.try_emplace(std::move(key), std::move(site)).first->second);
}

std::string Bindings::Address(ScanSite site) {
  return AddressText(&scans_.emplace_back(std::move(site)));
}

std::string Bindings::Address(Value value) {
  return AddressText(&values_.emplace_back(std::move(value)));
}

const void* PointerAt(const duckdb::Value& address) {
  return std::bit_cast<const void*>(address.GetValue<int64_t>());
}

}  // namespace dremlin::engine

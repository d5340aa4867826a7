// Shared modules in lib/ beside the binary, which keep heavy libraries out of start-up.
#pragma once

#include <filesystem>
#include <string_view>

// Starts the definition of a module's one exported function, which returns its interface:
//   DREMLIN_MODULE_ENTRY { static const Geometry geometry; return &geometry; }
#define DREMLIN_MODULE_ENTRY \
  extern "C" __attribute__((visibility("default"))) const void* DremlinModuleEntry()

namespace dremlin {

// The path of a file in lib/.
std::filesystem::path LibraryFile(std::string_view name);

// Loads lib/libdremlin_NAME.so for good, and calls its entry point.
const void* LoadModule(std::string_view name);

// The interface of the module that Interface::kModuleName names, loaded on first use.
template <typename Interface>
const Interface& Module() {
  static const auto* const loaded =
      static_cast<const Interface*>(LoadModule(Interface::kModuleName));
  return *loaded;
}

}  // namespace dremlin

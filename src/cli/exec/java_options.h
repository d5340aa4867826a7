// What leads a Java program to the proxy, since Java reads none of the usual variables.
#pragma once

#include <filesystem>
#include <string>

#include "api/http/client.h"

namespace dremlin::cli {

// The certificates of a PEM bundle, as a PKCS #12 file that Java trusts without a password.
std::string JavaTrustStore(const std::string& bundle);

// For JAVA_TOOL_OPTIONS. `no_proxy` is a list as in the variable of that name.
std::string JavaOptions(const http::Address& proxy, std::string_view no_proxy,
                        const std::filesystem::path& trust_store);

}  // namespace dremlin::cli

#include "api/http/message.h"

#include "base/ascii.h"
#include "base/error.h"

namespace dremlin::http {
namespace {

template <typename T>
std::optional<T> ParseParameter(std::string_view name, const std::optional<std::string>& text,
                                std::optional<T> (*parse)(std::string_view), const char* type) {
  if (!text) return std::nullopt;
  if (const std::optional<T> value = parse(*text)) return value;
  throw error::Invalid("Invalid value at '{}' ({}), \"{}\"", name, type, *text);
}

}  // namespace

std::string_view Headers::Get(std::string_view name) const {
  for (const auto& [key, value] : fields) {
    if (EqualsIgnoreCase(key, name)) return value;
  }
  return {};
}

void Headers::Set(std::string_view name, std::string value) {
  std::erase_if(fields, [&](const auto& field) { return EqualsIgnoreCase(field.first, name); });
  if (!value.empty()) fields.emplace_back(name, std::move(value));
}

Query::Query(std::string_view encoded) {
  for (const auto piece : std::views::split(encoded, '&')) {
    std::string pair(piece.begin(), piece.end());
    std::ranges::replace(pair, '+', ' ');
    const size_t equals = pair.find('=');
    if (equals == std::string::npos || equals + 1 == pair.size()) continue;
    values_.emplace_back(UrlDecode(pair.substr(0, equals)), UrlDecode(pair.substr(equals + 1)));
  }
}

std::optional<std::string> Query::String(std::string_view name) const {
  for (const auto& [key, value] : values_) {
    if (key == name) return value;
  }
  return std::nullopt;
}

std::optional<int64_t> Query::Int64(std::string_view name) const {
  return ParseParameter(name, String(name), ParseInteger, "TYPE_INT64");
}

std::optional<bool> Query::Bool(std::string_view name) const {
  return ParseParameter(name, String(name), ParseBoolean, "TYPE_BOOL");
}

std::string Query::RequiredString(std::string_view name) const {
  if (auto value = String(name)) return *std::move(value);
  throw error::Of(Reason::kRequired, "Required parameter is missing: {}", name);
}

std::vector<std::string> Query::Strings(std::string_view name) const {
  std::vector<std::string> found;
  for (const auto& [key, value] : values_) {
    if (key == name) found.push_back(value);
  }
  return found;
}

Request::Request(std::string method, std::string target, Body body)
    : method(std::move(method)), target(std::move(target)), body(std::move(body)) {
  query = Query(
      std::string_view(this->target).substr(std::min(path().size() + 1, this->target.size())));
}

std::string_view Request::path() const {
  return std::string_view(target).substr(0, target.find('?'));
}

const std::string& Request::Parameter(std::string_view name) const {
  const auto found = parameters.find(name);
  if (found == parameters.end()) throw error::Internal(fmt::format("the route has no {}", name));
  return found->second;
}

std::string Request::BaseUrl() const {
  const std::string_view host = headers.Get("Host");
  if (host.empty()) return "http://localhost";
  // Google's names reach us through a proxy that ends TLS.
  const bool secure =
      IsGoogleApiHost(HostName(host)) || headers.Get("X-Forwarded-Proto") == "https";
  return fmt::format("{}://{}", secure ? "https" : "http", host);
}

Response JsonResponse(const Json& json, int status) {
  return JsonTextResponse(json.dump(-1, ' ', false, Json::error_handler_t::replace), status);
}

Response JsonTextResponse(std::string text, int status) {
  Response response{.status = status, .body = std::move(text)};
  response.headers.Set("Content-Type", "application/json; charset=UTF-8");
  return response;
}

Response NoContent() { return {.status = 204}; }

std::string HostName(std::string_view authority) {
  if (authority.starts_with('[')) return ToLower(authority.substr(1, authority.find(']') - 1));
  std::string_view name = authority.substr(0, authority.find(':'));
  while (name.ends_with('.')) name.remove_suffix(1);
  return ToLower(name);
}

bool IsGoogleApiHost(std::string_view host_name) {
  return host_name == "googleapis.com" || host_name.ends_with(".googleapis.com");
}

std::string UrlEncode(std::string_view text) {
  std::string encoded;
  for (const char c : text) {
    if (IsWordCharacter(c) || c == '-' || c == '.' || c == '~') {
      encoded += c;
    } else {
      encoded += fmt::format("%{:02X}", static_cast<unsigned char>(c));
    }
  }
  return encoded;
}

std::string UrlDecode(std::string_view text) {
  std::string decoded;
  for (size_t i = 0; i < text.size(); ++i) {
    if (text[i] == '%' && i + 2 < text.size() && HexDigitValue(text[i + 1]) >= 0 &&
        HexDigitValue(text[i + 2]) >= 0) {
      decoded += static_cast<char>(HexDigitValue(text[i + 1]) * 16 + HexDigitValue(text[i + 2]));
      i += 2;
    } else {
      decoded += text[i];
    }
  }
  return decoded;
}

}  // namespace dremlin::http

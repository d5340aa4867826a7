#include "js/description.h"

#include "base/limits.h"

namespace dremlin::js {
namespace {

using Json = nlohmann::json;

Json JsonOf(const Code& code) { return {{"name", code.name}, {"text", code.text}}; }
Json JsonOf(const Field& field);

template <typename Item>
Json JsonOf(const std::vector<Item>& items) {
  Json all = Json::array();
  for (const Item& item : items) all.push_back(JsonOf(item));
  return all;
}

Json JsonOf(const Field& field) {
  return {{"name", field.name},
          {"type", KindName(field.kind)},
          {"repeated", field.mode == Mode::kRepeated},
          {"required", field.mode == Mode::kRequired},
          {"fields", JsonOf(field.fields)}};
}

// A library file need not be UTF-8.
std::string TextOf(const Json& json) {
  return json.dump(-1, ' ', false, Json::error_handler_t::replace);
}

}  // namespace

std::string Describe(const Definition& definition) {
  constexpr std::array kKindNames = {"scalar", "aggregate", "rows", "declarations"};
  return TextOf({{"kind", kKindNames[static_cast<size_t>(definition.kind)]},
                 {"body", JsonOf(definition.body)},
                 {"libraries", JsonOf(definition.libraries)},
                 {"parameters", JsonOf(definition.arguments)},
                 {"hasConstant", definition.has_constant},
                 {"result", JsonOf(definition.result)},
                 {"maxRowBytes", limits::kMaxJavaScriptRowBytes}});
}

std::string DescribeScript(const Code& script) {
  return TextOf({{"kind", "script"}, {"body", JsonOf(script)}});
}

}  // namespace dremlin::js

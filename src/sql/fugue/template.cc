#include "sql/fugue/template.h"

#include <inja/inja.hpp>

#include "base/error.h"
#include "base/json_fields.h"
#include "base/limits.h"
#include "sql/fugue/jinja_tags.h"

namespace dremlin::sql::fugue {
namespace {

constexpr int kMaxTurns = 10'000;  // Of all loops together.
constexpr size_t kMaxVariableBytes = size_t{64} * 1024;

// inja keeps every value that it computes until the end, so the sum of them is what is bounded.
class Budget {
 public:
  void Spend(size_t bytes) {
    bytes_ += bytes;
    if (bytes_ <= kMaxBytes) return;
    throw error::ResourcesExceeded("The Jinja template makes too much text");
  }

  void Turn() {
    if (++turns_ <= kMaxTurns) return;
    throw error::ResourcesExceeded(fmt::format("Jinja's loops pass {} turns", kMaxTurns));
  }

 private:
  static constexpr size_t kMaxBytes = 4 * limits::kMaxQueryBytes;
  size_t bytes_ = 0;
  int turns_ = 0;
};

class BoundedText final : public std::stringbuf {
 public:
  explicit BoundedText(Budget& budget) : budget_(budget) {}

 protected:
  std::streamsize xsputn(const char* text, std::streamsize size) override {
    budget_.Spend(size);
    return std::stringbuf::xsputn(text, size);
  }

 private:
  Budget& budget_;
};

Json ValueOf(const std::string& name, const std::string& text) {
  if (text.size() > kMaxVariableBytes) {
    throw error::Invalid("The variable {} is longer than {} bytes", name, kMaxVariableBytes);
  }
  if (text.empty()) return nullptr;
  Json value = Json::parse(text, nullptr, /*allow_exceptions=*/false);
  const bool is_list = value.is_array() && std::ranges::all_of(value, &Json::is_primitive);
  // A number that would print otherwise, such as 1.10, stays as it was written.
  const bool is_scalar = (value.is_number() || value.is_boolean()) && value.dump() == text;
  return is_list || is_scalar ? value : Json(text);
}

std::string TextOf(const Json& value) {
  if (value.is_null()) return "";
  return value.is_string() ? value.get<std::string>() : value.dump();
}

void AddFunctions(inja::Environment& environment, Budget& budget) {
  environment.add_void_callback("next_turn", 0, [&](inja::Arguments&) { budget.Turn(); });
  environment.add_callback("count_to", 1, [&](inja::Arguments& arguments) {
    Json numbers = Json::array();
    for (int64_t i = 0; i < arguments[0]->get<int64_t>(); ++i) {
      budget.Spend(sizeof(Json));
      numbers.push_back(i);
    }
    return numbers;
  });
  environment.add_callback("joined", 2, [&](inja::Arguments& arguments) {
    const std::string separator = TextOf(*arguments[1]);
    std::vector<std::string> parts;
    for (const Json& part : *arguments[0]) {
      budget.Spend(parts.emplace_back(TextOf(part)).size() + separator.size() + 1);
    }
    return Json(fmt::to_string(fmt::join(parts, separator)));
  });
}

}  // namespace

std::string ExpandTemplate(std::string_view text, const Variables& variables) {
  Json data = Json::object();
  for (const auto& [name, value] : variables) data[name] = ValueOf(name, value);
  Budget budget;
  inja::Environment environment;
  environment.set_search_included_templates_in_files(false);
  // To inja, "##" would begin a statement. This byte is in no UTF-8 text.
  environment.set_line_statement("\xFF");
  AddFunctions(environment, budget);
  BoundedText expanded(budget);
  std::ostream stream(&expanded);
  stream.exceptions(std::ios::badbit);
  try {
    environment.render_to(stream, environment.parse(TagsForInja(text)), data);
  } catch (const inja::InjaError& failure) {
    throw error::InvalidQuery("Jinja template, line {}: {}", failure.location.line,
                              failure.message);
  } catch (const Json::exception& failure) {
    throw error::InvalidQuery("Jinja template: {}", failure.what());
  }
  return expanded.str();
}

}  // namespace dremlin::sql::fugue

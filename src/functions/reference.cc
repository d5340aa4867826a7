#include "functions/reference.h"

#include <fmt/ranges.h>

#include <map>

#include "functions/library.h"
#include "functions/missing.h"
#include "functions/signature_text.h"

namespace dremlin::functions {
namespace {

constexpr std::string_view kIntroduction = R"(# Functions

`dremlin functions` prints this page from the declarations in `src/functions`.

Each scalar function also has a `SAFE.` form. `T1` and `T2` stand for any one type. `CAST`,
`SAFE_CAST`, `EXTRACT` and the table functions are part of the [language](sql.md).
)";

std::string Row(const Function& function) {
  std::vector<std::string> forms;
  for (const Signature& signature : function.signatures()) {
    std::string form = SignatureText(signature);
    if (signature.result_type == nullptr) form += " → " + TypeText(signature.result);
    if (std::ranges::count(forms, form) == 0) forms.push_back(std::move(form));
  }
  std::vector<std::string> names{function.name()};
  names.insert(names.end(), function.aliases().begin(), function.aliases().end());
  return fmt::format("| `{}` | {} | `{}` |\n", fmt::join(names, "`, `"), function.summary(),
                     fmt::join(forms, "`<br>`"));
}

}  // namespace

std::string ReferencePage() {
  std::map<std::string, std::map<std::string, const Function*>> families;
  for (const Function& function : Library::Builtin().functions()) {
    if (!function.name().starts_with('$')) families[function.family()][function.name()] = &function;
  }
  std::string page(kIntroduction);
  for (const auto& [family, functions] : families) {
    page += fmt::format("\n## {}\n\n| Function | Result | Signatures |\n|---|---|---|\n", family);
    for (const auto& [name, function] : functions) page += Row(*function);
  }
  page +=
      "\n## Missing\n\nBigQuery has these and Dremlin does not. A call gets an error that says "
      "so.\n\n"
      "| Function | Needs |\n|---|---|\n";
  for (const auto& [name, needs] : MissingFunctions())
    page += fmt::format("| `{}` | {} |\n", name, needs);
  return page;
}

}  // namespace dremlin::functions

#include "functions/json/editing.h"

#include <span>

#include "base/error.h"
#include "base/limits.h"
#include "functions/json/writing.h"
#include "types/json_text.h"

namespace dremlin::functions::json {
namespace {

using Steps = std::span<const Step>;

constexpr size_t kMaxArraySize = 1'000'000;

void Replace(std::string& json, std::string_view part, std::string_view replacement) {
  json.replace(part.data() - json.data(), part.size(), replacement);
}

// Follows the steps as far as they lead, and leaves the others in `steps`.
std::string_view Follow(std::string_view json, Steps& steps) {
  for (; !steps.empty(); steps = steps.subspan(1)) {
    JsonCursor cursor(json);
    if (!Enter(cursor, steps[0])) break;
    json = *cursor.ReadValue();
  }
  return json;
}

std::optional<std::string_view> Find(std::string_view json, Steps steps) {
  const std::string_view found = Follow(json, steps);
  return steps.empty() ? std::optional(found) : std::nullopt;
}

bool Fits(std::string_view container, const Step& step) {
  return container[0] == (step.key ? '{' : '[');
}

// Where in a container the step's item is, or belongs.
struct Gap {
  const char* at;  // After the item before, or after the opening bracket.
  size_t items_before = 0;
};

Gap GapFor(std::string_view container, const Step& step) {
  JsonCursor cursor(container);
  Gap gap{container.data() + 1};
  const auto pass_item = [&] {
    const std::string_view value = *cursor.ReadValue();
    gap = {value.data() + value.size(), gap.items_before + 1};
    return true;
  };
  if (step.key) {
    cursor.ForEachMember([&](std::string_view key) { return key < *step.key && pass_item(); });
  } else {
    cursor.ForEachElement([&] { return gap.items_before < *step.index && pass_item(); });
  }
  return gap;
}

// Appends what precedes the value of the step's item: its key, or the nulls that pad an array.
void AppendLeadIn(std::string& out, const Step& step, size_t items_before) {
  if (step.key) {
    AppendJsonString(out, *step.key);
    out += ':';
    return;
  }
  if (*step.index >= kMaxArraySize) {
    throw error::InvalidQuery("Exceeded maximum array size of {}", kMaxArraySize);
  }
  for (size_t i = items_before; i < *step.index; ++i) out += "null,";
  if (out.size() > limits::kMaxRowBytes) throw error::InvalidQuery("The JSON value is too large");
}

void InsertItems(std::string& json, std::string_view container, const Step& step,
                 std::string_view values) {
  const Gap gap = GapFor(container, step);
  std::string items;
  AppendLeadIn(items, step, gap.items_before);
  items += values;
  if (items.ends_with(',')) items.pop_back();
  if (items.empty()) return;
  if (container.size() > 2) items.insert(gap.items_before > 0 ? 0 : items.size(), 1, ',');
  json.insert(gap.at - json.data(), items);
}

// The smallest JSON that has the value at the steps.
std::string Nest(Steps steps, std::string_view value) {
  std::string nested;
  for (const Step& step : steps) {
    nested += step.key ? '{' : '[';
    AppendLeadIn(nested, step, 0);
  }
  nested += value;
  for (size_t i = steps.size(); i-- > 0;) nested += steps[i].key ? '}' : ']';
  return nested;
}

// A null counts as an empty array, and becomes one.
std::optional<std::string_view> FindArray(std::string& json, Steps steps) {
  const auto found = Find(json, steps);
  if (found != "null") return found && found->starts_with('[') ? found : std::nullopt;
  Replace(json, *found, "[]");
  return Find(json, steps);
}

// Copies the next value without its nulls, and says whether what is left counts as nothing.
bool CopyStripped(std::string& out, JsonCursor& cursor, StripOptions options) {
  const char first = cursor.Peek();
  const size_t start = out.size();
  const auto copy_item = [&](size_t item_start, bool may_drop) {
    if (CopyStripped(out, cursor, options) && may_drop) {
      out.resize(item_start);
    } else {
      out += ',';
    }
    return true;
  };
  if (first == '{') {
    out += first;
    cursor.ForEachMember([&](std::string_view key) {
      const size_t item_start = out.size();
      AppendJsonString(out, key);
      out += ':';
      return copy_item(item_start, /*may_drop=*/true);
    });
    CloseItems(out, '}');
  } else if (first == '[') {
    out += first;
    cursor.ForEachElement([&] { return copy_item(out.size(), options.include_arrays); });
    CloseItems(out, ']');
  } else {
    out += *cursor.ReadValue();
    return first == 'n';
  }
  const bool is_empty = out.size() == start + 2;
  return is_empty && options.remove_empty && (first == '{' || options.include_arrays);
}

}  // namespace

void SetAt(std::string& json, const Path& path, std::string_view value, bool create_if_missing) {
  Steps missing = path.steps();
  const std::string_view deepest = Follow(json, missing);
  if (missing.empty()) return Replace(json, deepest, value);
  if (!create_if_missing) return;
  if (deepest == "null") return Replace(json, deepest, Nest(missing, value));
  if (Fits(deepest, missing[0])) {
    InsertItems(json, deepest, missing[0], Nest(missing.subspan(1), value));
  }
}

void RemoveAt(std::string& json, const Path& path) {
  const Steps steps = path.steps();
  const auto container = Find(json, steps.first(steps.size() - 1));
  const auto value = container ? Find(*container, steps.last(1)) : std::nullopt;
  if (!value) return;
  const Gap gap = GapFor(*container, steps.back());
  const char* end = value->data() + value->size();
  Replace(json, {gap.at, gap.items_before == 0 && *end == ',' ? end + 1 : end}, "");
}

void InsertAt(std::string& json, const Path& path, std::string_view elements) {
  const Steps steps = path.steps();
  if (steps.empty() || !steps.back().index) return;
  if (const auto array = FindArray(json, steps.first(steps.size() - 1))) {
    InsertItems(json, *array, steps.back(), elements);
  }
}

void AppendAt(std::string& json, const Path& path, std::string_view elements) {
  if (const auto array = FindArray(json, path.steps())) {
    const size_t size = GapFor(*array, {.index = array->size()}).items_before;
    InsertItems(json, *array, {.index = size}, elements);
  }
}

void StripNullsAt(std::string& json, const Path& path, StripOptions options) {
  const auto found = Find(json, path.steps());
  if (!found) return;
  std::string stripped;
  JsonCursor cursor(*found);
  const bool is_nothing = CopyStripped(stripped, cursor, options);
  Replace(json, *found, is_nothing ? std::string_view("null") : stripped);
}

}  // namespace dremlin::functions::json

// JSON_TYPE, JSON_KEYS and JSON_FLATTEN.
#include "functions/json/declare.h"
#include "functions/json/path.h"

namespace dremlin::functions::json {
namespace {

std::string_view TypeOf(std::string_view json) noexcept {
  switch (json[0]) {
    case '{':
      return "object";
    case '[':
      return "array";
    case '"':
      return "string";
    case 't':
    case 'f':
      return "boolean";
    case 'n':
      return "null";
    default:
      return "number";
  }
}

struct KeysMode {
  static KeysMode Prepare(std::string_view name) {
    if (EqualsIgnoreCase(name, "strict")) return {Mode::kStrict};
    if (EqualsIgnoreCase(name, "lax")) return {Mode::kLax};
    if (EqualsIgnoreCase(name, "lax recursive")) return {Mode::kLaxRecursive};
    throw error::InvalidQuery("Invalid JSON mode specified: {}", name);
  }
  Mode mode;
};

class KeyCollector {
 public:
  KeyCollector(std::string_view json, Mode mode) : cursor_(json), mode_(mode) {}

  std::set<std::string> Run(int64_t max_depth) && {
    Collect(max_depth, /*unwrapped=*/false);
    return std::move(keys_);
  }

 private:
  bool Collect(int64_t depth, bool unwrapped) {
    if (depth > 0 && cursor_.Peek() == '{') {
      return cursor_.ForEachMember([&](std::string_view key) { return CollectAt(key, depth); });
    }
    const bool unwraps = mode_ == Mode::kLaxRecursive || (mode_ == Mode::kLax && !unwrapped);
    if (depth > 0 && cursor_.Peek() == '[' && unwraps) {
      return cursor_.ForEachElement([&] { return Collect(depth, /*unwrapped=*/true); });
    }
    return cursor_.ReadValue().has_value();
  }

  bool CollectAt(std::string_view key, int64_t depth) {
    const size_t parent_size = path_.size();
    if (parent_size > 0) path_ += '.';
    AppendPathKey(path_, key);
    keys_.insert(path_);
    const bool is_valid = Collect(depth - 1, /*unwrapped=*/false);
    path_.resize(parent_size);
    return is_valid;
  }

  JsonCursor cursor_;
  Mode mode_;
  std::string path_;
  std::set<std::string> keys_;
};

void Keys(Output out, std::string_view json, std::optional<int64_t> max_depth,
          const KeysMode& mode) {
  const int64_t depth = max_depth.value_or(std::numeric_limits<int64_t>::max());
  if (depth <= 0) throw error::InvalidQuery("max_depth must be positive.");
  out.BeginArray();
  for (const std::string& key : KeyCollector(json, mode.mode).Run(depth)) {
    out.AppendElement().Set(key);
  }
}

bool AppendLeaves(Output out, JsonCursor& cursor) {
  if (cursor.Peek() == '[') return cursor.ForEachElement([&] { return AppendLeaves(out, cursor); });
  out.AppendElement().Set(cursor.ReadValue());
  return true;
}

void Flatten(Output out, std::string_view json) noexcept {
  JsonCursor cursor(json);
  out.BeginArray();
  AppendLeaves(out, cursor);
}

}  // namespace

void DeclareAccessors(Library& library) {
  library.Scalar("JSON_TYPE", "One of object, array, string, number, boolean and null.")
      .Signature(kString, {kJson})
      .Kernel<TypeOf>();
  library.Scalar("JSON_KEYS", "The distinct paths of keys, in order, down to a depth.")
      .Signature(Type::ArrayOf(kString),
                 {kJson, Arg(kInt64).Named("max_depth").Default(Value::Null(kInt64)),
                  Arg(kString).NamedOnly("mode").Default(Value::String("strict"))})
      .Kernel<Keys>();
  library.Scalar("JSON_FLATTEN", "The values inside directly nested arrays, as one array.")
      .Signature(Type::ArrayOf(kJson), {kJson})
      .Kernel<Flatten>();
}

}  // namespace dremlin::functions::json

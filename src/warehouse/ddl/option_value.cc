#include "warehouse/ddl/option_value.h"

#include "base/ascii.h"
#include "types/value_text.h"
#include "warehouse/query/query.h"

namespace dremlin::warehouse::ddl {
namespace {

std::string TextOf(Cell cell) {
  return cell.is_null() ? "" : std::string(cell.As<std::string_view>());
}

}  // namespace

Type PairsType() { return Type::ArrayOf(Type::StructOf({{"", kString}, {"", kString}})); }

OptionValue::OptionValue(const Context& context, const sql::ast::Option& option)
    : context_(&context), option_(&option), name_(ToLower(option.name.name)) {}

std::vector<OptionValue> OptionValue::AllOf(const Context& context,
                                            const sql::ast::Options& options) {
  std::vector<OptionValue> values;
  std::set<std::string> names;
  for (const sql::ast::Option& option : options) {
    values.push_back(OptionValue(context, option));
    if (!names.insert(values.back().name()).second) {
      throw error::At(option.name.position, "Duplicate option specified for '{}'",
                      option.name.name);
    }
  }
  return values;
}

Error OptionValue::Unknown() const {
  return error::At(option_->name.position, "Unknown option: {}", option_->name.name);
}

Value OptionValue::As(const Type& type) const {
  // A bare word, as in format = CSV, is a string unless a variable has that name.
  if (const auto* path = option_->value->As<sql::ast::Path>();
      path && path->names.size() == 1 && type.is(kString) &&
      !(context_->script && context_->script->FindVariable(path->names[0].name))) {
    return Value::String(path->names[0].name);
  }
  return Evaluate(*context_, *option_->value, type);
}

std::string OptionValue::String() const { return TextOf(As(kString).cell()); }

bool OptionValue::Flag() const {
  const Value value = As(kBool);
  return !value.is_null() && value.As<bool>();
}

std::optional<int64_t> OptionValue::Int64() const {
  const Value value = As(kInt64);
  return value.is_null() ? std::nullopt : std::optional(value.As<int64_t>());
}

std::optional<int64_t> OptionValue::TimestampMicros() const {
  const Value value = As(kTimestamp);
  return value.is_null() ? std::nullopt : std::optional(value.As<Timestamp>().micros);
}

std::optional<int64_t> OptionValue::DaysAsMillis() const {
  constexpr double kMaxDays = 1e9;
  const Value value = As(kFloat64);
  if (value.is_null()) return std::nullopt;
  const double days = value.As<double>();
  if (!(days > 0 && days < kMaxDays)) {
    throw error::At(option_->value->position, "Option {} must be a positive number of days", name_);
  }
  return std::llround(days * kMicrosPerDay / 1000);
}

std::vector<std::string> OptionValue::Strings() const {
  const Value value = As(Type::ArrayOf(kString));
  std::vector<std::string> strings;
  for (size_t i = 0; !value.is_null() && i < value.cell().size(); ++i) {
    strings.push_back(TextOf(value.cell()[i]));
  }
  return strings;
}

std::vector<std::string> OptionValue::StringOrStrings() const {
  const auto* literal = option_->value->As<sql::ast::Literal>();
  return literal && literal->kind == sql::ast::Literal::kString ? std::vector{String()} : Strings();
}

Labels OptionValue::Pairs() const {
  const Value value = As(PairsType());
  Labels pairs;
  for (size_t i = 0; !value.is_null() && i < value.cell().size(); ++i) {
    const Cell pair = value.cell()[i];
    if (pair.is_null() || !pairs.emplace(TextOf(pair[0]), TextOf(pair[1])).second) {
      throw error::At(option_->value->position, "Option {} has a NULL entry or a repeated key",
                      name_);
    }
  }
  return pairs;
}

Json OptionValue::ToJson(const Type& type) const {
  if (type.is(kArray)) return Strings();
  const Value value = As(type);
  if (value.is_null()) return nullptr;
  if (type.is(kBool)) return value.As<bool>();
  return type.is(kInt64) ? std::to_string(value.As<int64_t>()) : TextOf(value.cell());
}

void OptionValue::KeepIn(KeptOptions& kept, const Type& type) const {
  const Value value = As(type);
  if (value.is_null()) {
    kept.erase(name_);
  } else {
    kept[name_] = {type.ToString(), ToLiteral(value.cell())};
  }
}

}  // namespace dremlin::warehouse::ddl

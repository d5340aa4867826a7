#include "types/schema.h"

#include "base/ascii.h"

namespace dremlin {

Field Field::Of(std::string name, const Type& type) {
  const Type& single = type.is(kArray) ? type.element() : type;
  Field field{.name = std::move(name),
              .kind = single.kind(),
              .mode = type.is(kArray) ? Mode::kRepeated : Mode::kNullable,
              .case_insensitive = single.is_case_insensitive()};
  if (single.is(kRange)) field.range_element = single.element().kind();
  for (const StructField& part : single.fields()) {
    const std::string generated = "_field_" + std::to_string(field.fields.size() + 1);
    field.fields.push_back(Of(part.name.empty() ? generated : part.name, part.type));
  }
  return field;
}

Type Field::type() const {
  Type single = kind;
  if (kind == kStruct) {
    std::vector<StructField> parts;
    for (const Field& field : fields) parts.push_back({field.name, field.type()});
    single = Type::StructOf(std::move(parts));
  } else if (kind == kRange) {
    single = Type::RangeOf(range_element);
  } else if (kind == kString && case_insensitive) {
    single = Type::CaseInsensitiveString();
  }
  return mode == Mode::kRepeated ? Type::ArrayOf(single) : single;
}

std::vector<Type> TypesOf(const Schema& schema) {
  std::vector<Type> types;
  for (const Field& field : schema) types.push_back(field.type());
  return types;
}

std::optional<size_t> FindField(const Schema& schema, std::string_view name) {
  for (size_t i = 0; i < schema.size(); ++i) {
    if (EqualsIgnoreCase(schema[i].name, name)) return i;
  }
  return std::nullopt;
}

}  // namespace dremlin

#include "functions/parameter.h"

namespace dremlin::functions {

Parameter Parameter::Named(std::string name) && {
  this->name = std::move(name);
  return std::move(*this);
}

Parameter Parameter::NamedOnly(std::string name) && {
  named_only = true;
  return std::move(*this).Named(std::move(name));
}

Parameter Parameter::Default(Value value) && {
  default_value = std::move(value);
  return std::move(*this);
}

Parameter Parameter::Repeated() && {
  repeated = true;
  return std::move(*this);
}

Parameter Parameter::Constant() && {
  constant = true;
  return std::move(*this);
}

Parameter Parameter::OneOf(std::string type_name, std::vector<std::string> words) && {
  enum_name = std::move(type_name);
  enum_words = std::move(words);
  return std::move(*this);
}

Parameter DatePartOf(std::vector<DatePart> allowed) {
  Parameter parameter = kDatePartWord;
  parameter.date_parts = std::move(allowed);
  return parameter;
}

Parameter IntervalOf(std::vector<DatePart> allowed) {
  Parameter parameter = DatePartOf(std::move(allowed));
  parameter.pattern = kIntervalWords;
  return parameter;
}

}  // namespace dremlin::functions

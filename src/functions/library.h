// The set of built-in functions.
#pragma once

#include <deque>
#include <string>
#include <unordered_map>

#include "functions/function.h"

namespace dremlin::functions {

class Library {
 public:
  static const Library& Builtin();

  // Takes any letter case, and aliases. Null if there is no such function.
  const Function* Find(std::string_view name) const;
  const std::deque<Function>& functions() const { return functions_; }

  // Names the section of the reference page for the declarations that follow.
  void BeginFamily(std::string family) { family_ = std::move(family); }

  // `name` is in upper case; `summary` is a sentence for the reference page.
  Function& Scalar(std::string name, std::string summary);
  Function& Aggregate(std::string name, std::string summary);
  Function& Window(std::string name, std::string summary);

  // The function behind an operator, such as "$ADD". Each family adds its types' signatures.
  Function& Operator(std::string name) { return Scalar(std::move(name), ""); }

  // Each declares a signature, whose body follows. A cast takes the value and then `hidden`, such
  // as kSessionZone. A formatted one takes the value, the format and then `more`, such as kZone.
  Function& Cast(const Type& from, const Type& to, std::vector<Parameter> hidden = {});
  Function& FormattedCast(const Type& from, const Type& to, std::vector<Parameter> more = {});

 private:
  Library();
  Function& Declare(FunctionKind kind, std::string name, std::string summary);

  std::string family_;
  std::deque<Function> functions_;
  std::unordered_map<std::string, Function*> by_name_;
};

}  // namespace dremlin::functions

// Tries one signature on the arguments of a call.
#pragma once

#include <span>

#include "sql/analysis/signatures.h"

namespace dremlin::sql {

class SignatureMatch {
 public:
  struct Slot {
    const functions::Parameter* parameter;
    const Argument* argument;  // Null if it is left out.
  };

  // Only with `explain` does a mismatch pay for its reason.
  SignatureMatch(const functions::Signature& signature, std::span<const Argument> arguments,
                 bool explain = false);

  bool fits() const { return fits_; }
  int64_t cost() const { return cost_; }
  const std::string& reason() const { return reason_; }
  const functions::Signature& signature() const { return *signature_; }
  const std::vector<Slot>& slots() const { return slots_; }
  // What the parameter comes to in this call; absent if it takes each argument as it is.
  std::optional<Type> TypeOf(const functions::Parameter& parameter) const;

 private:
  bool PlaceArguments();
  bool PlaceNamed(const Argument& argument);
  bool CheckCounts(size_t positional, size_t& repetitions);
  bool BindTemplate(functions::Pattern pattern, Type& type);
  bool CheckSlot(const Slot& slot);

  template <typename... Args>
  bool Fail(fmt::format_string<Args...> format, Args&&... args) {
    if (explain_) reason_ = fmt::vformat(format, fmt::make_format_args(args...));
    return false;
  }

  const functions::Signature* signature_;
  std::span<const Argument> arguments_;
  bool explain_;
  bool fits_ = false;
  int64_t cost_ = 0;
  std::string reason_;
  std::vector<Slot> slots_;
  Type t1_;
  Type t2_;
};

}  // namespace dremlin::sql

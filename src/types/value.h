// One immutable value that owns its memory: a literal, a query parameter or a variable.
#pragma once

#include <functional>
#include <memory>

#include "types/column_writer.h"

namespace dremlin {

// It is a column of one row, so all that works on a Cell works on a Value. Copies are cheap.
class Value {
 public:
  explicit Value(Cell cell);
  static Value Null(const Type& type);
  static Value Build(const Type& type, const std::function<void(Output)>& write);

  template <typename T>
  static Value Of(const Type& type, const T& content) {
    return Build(type, [&](Output out) { out.Set(content); });
  }
  static Value Bool(bool content) { return Of(kBool, content); }
  static Value Int64(int64_t content) { return Of(kInt64, content); }
  static Value Float64(double content) { return Of(kFloat64, content); }
  static Value String(std::string_view content) { return Of(kString, content); }

  const Type& type() const { return view_->type; }
  bool is_null() const { return cell().is_null(); }
  template <typename T>
  T As() const {
    return cell().As<T>();
  }
  Cell cell() const { return {*view_, 0}; }
  // A constant column.
  const ColumnView& view() const { return *view_; }

 private:
  explicit Value(std::shared_ptr<const ColumnView> view) : view_(std::move(view)) {}

  std::shared_ptr<const ColumnView> view_;
};

}  // namespace dremlin

// Turns the values of one field into those that another stores.
#pragma once

#include <optional>
#include <vector>

#include "types/column_writer.h"
#include "types/schema.h"

namespace dremlin::storage {

// The fields of a STRUCT are matched by name, and a missing one is NULL. Numbers may widen, and are
// rounded to the field's scale. A NULL array becomes an empty one, as BigQuery stores it.
class Conversion {
 public:
  // Throws if the types do not fit.
  Conversion(const Field& from, const Field& to);

  // False if nothing but a NULL in place of the whole value could need a change.
  bool changes_values() const { return changes_values_; }
  void Write(Cell value, Output out) const;

 private:
  struct Part {
    size_t from_index;
    size_t conversion;
  };

  void WriteSingle(Cell value, Output out) const;
  template <typename Decimal>
  void WriteDecimal(Decimal number, Output out) const;

  Field to_;
  bool changes_values_ = false;
  std::vector<std::optional<Part>> parts_;  // One for each field of a STRUCT.
  std::vector<Conversion> conversions_;
};

}  // namespace dremlin::storage

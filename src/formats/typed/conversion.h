// Fits a column of a file that has its own schema to a field of the table.
#pragma once

#include "formats/cells/cell_parser.h"

namespace dremlin::formats {

class Conversion {
 public:
  // Throws if values of the one field cannot be values of the other.
  Conversion(const Field& from, const Field& to, const ReadOptions& options);

  // Whether the file's column can be written straight to the table's.
  bool is_identity() const { return is_identity_; }
  // Throws if the value does not fit.
  void Convert(Cell cell, ColumnWriter& column, size_t row) const;

  // For each field of `to`, the position of its namesake in `from`. Throws if one that is REQUIRED
  // has none, and in a lenient load if a field of `from` would be lost.
  static std::vector<std::optional<size_t>> MatchFields(const Schema& from, const Schema& to,
                                                        const ReadOptions& options);

 private:
  void ConvertValue(Cell cell, ColumnWriter& column, size_t row) const;
  void ConvertScalar(Cell cell, ColumnWriter& column, size_t row) const;

  Field to_;
  bool is_identity_ = false;
  std::optional<CellParser> parser_;
  std::vector<std::optional<size_t>> sources_;
  std::vector<std::unique_ptr<Conversion>> children_;  // Null where there is no source.
};

}  // namespace dremlin::formats

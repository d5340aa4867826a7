// The text of a workbook's cells, with dates as dates and not as counts of days.
#pragma once

#include <vector>

#include "formats/sheets/module/archive.h"

namespace dremlin::formats {

class CellText {
 public:
  CellText(const Archive& archive, bool counts_from_1904);
  std::string Of(pugi::xml_node cell) const;

 private:
  struct Style {
    bool has_date = false;
    bool has_time = false;
    bool is_duration = false;
  };
  static Style StyleOf(int number, std::string_view format);
  std::string NumberText(std::string_view number, Style style) const;

  std::vector<std::string> shared_strings_;
  std::vector<Style> styles_;
  bool counts_from_1904_;
};

}  // namespace dremlin::formats

// Excel workbooks (.xlsx), which the sheets module reads.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>

namespace dremlin::formats {

class Workbooks {
 public:
  static constexpr std::string_view kModuleName = "sheets";

  virtual ~Workbooks() = default;
  // `range` is empty for the first sheet, a sheet's name, or as in "Sheet!A1:B9". Dates are ISO.
  virtual std::string SheetAsCsv(const std::filesystem::path& path,
                                 std::string_view range) const = 0;
};

}  // namespace dremlin::formats

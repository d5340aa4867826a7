// A rectangle of a sheet, in A1 notation.
#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace dremlin::formats {

inline constexpr int kLastRow = 1 << 20;
inline constexpr int kLastColumn = 1 << 14;

// Both count from 1.
struct Address {
  int column = 0;
  int row = 0;
};

struct Area {
  Address first{1, 1};
  Address last{kLastColumn, kLastRow};
};

// "B9", "B" or "9". What it leaves out is taken from `open`.
std::optional<Address> ParseAddress(std::string_view text, Address open);

struct SheetRange {
  std::string_view sheet;  // Empty for the first.
  Area area;
};

// Takes "Sheet", "A1:B9" and "Sheet!A1:B9", where the name may be in single quotes.
SheetRange ParseSheetRange(std::string_view range);

// The area of a sheet that is saved as CSV.
std::string CropCsv(std::string_view csv, const Area& area);

}  // namespace dremlin::formats

// Google Drive as a folder: a Drive or Sheets URL names one of its files.
#pragma once

#include <filesystem>
#include <optional>
#include <string_view>

namespace dremlin::objects {

// The id of the file, or nothing if this is no such URL.
std::optional<std::string_view> DriveFileId(std::string_view url);

// The file, in or below the folder, whose name is the id with or without its extension; or else the
// one beside a .gsheet link to the id, which is what a synced folder has for a sheet.
std::filesystem::path FindDriveFile(const std::filesystem::path& folder, std::string_view id);

}  // namespace dremlin::objects

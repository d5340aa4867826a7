#include "objects/drive.h"

#include "objects/file.h"

namespace dremlin::objects {
namespace {

namespace fs = std::filesystem;

bool IsLink(const fs::path& file) { return file.extension() == ".gsheet"; }

bool LinksTo(const fs::path& file, std::string_view id) {
  constexpr size_t kMaxLinkBytes = 4096;
  if (!IsLink(file) || fs::file_size(file) > kMaxLinkBytes) return false;
  const auto link = nlohmann::json::parse(ReadFile(file), nullptr, /*allow_exceptions=*/false);
  return link.contains("doc_id") && link["doc_id"] == id;
}

// Symbolic links are left out, since they may lead out of the folder.
std::set<fs::path> FilesBelow(const fs::path& folder) {
  std::set<fs::path> files;
  std::error_code failure;
  for (fs::recursive_directory_iterator entry(folder, fs::directory_options::skip_permission_denied,
                                              failure);
       !failure && entry != fs::recursive_directory_iterator(); entry.increment(failure)) {
    if (!entry->is_symlink() && entry->is_regular_file()) files.insert(entry->path());
  }
  if (failure) throw error::Invalid("Cannot list the Drive folder: {}", failure.message());
  return files;
}

}  // namespace

std::optional<std::string_view> DriveFileId(std::string_view url) {
  for (const std::string_view prefix :
       {"https://drive.google.com/open?id=", "https://drive.google.com/file/d/",
        "https://docs.google.com/spreadsheets/d/"}) {
    if (!url.starts_with(prefix)) continue;
    url.remove_prefix(prefix.size());
    return url.substr(0, url.find_first_of("/?&#"));
  }
  return std::nullopt;
}

fs::path FindDriveFile(const fs::path& folder, std::string_view id) {
  const std::set<fs::path> files = FilesBelow(folder);
  std::vector<fs::path> named;
  for (const fs::path& file : files) {
    if (!IsLink(file) && (file.filename() == id || file.stem() == id)) named.push_back(file);
  }
  if (named.size() == 1) return named[0];
  if (named.size() > 1) {
    throw error::Invalid("The Drive id {} may be {} or {}", id,
                         named[0].lexically_relative(folder).string(),
                         named[1].lexically_relative(folder).string());
  }
  for (const fs::path& link : files) {
    if (!LinksTo(link, id)) continue;
    for (const char* extension : {".xlsx", ".csv"}) {
      fs::path saved = fs::path(link).replace_extension(extension);
      if (files.contains(saved)) return saved;
    }
    throw error::Invalid(
        "{} is only a link to a sheet. Download the sheet beside it as .xlsx or .csv.",
        link.lexically_relative(folder).string());
  }
  throw error::NotFound("Files", fmt::format("/gdrive/id/{}", id));
}

}  // namespace dremlin::objects

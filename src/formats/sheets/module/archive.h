// The XML documents in a workbook's zip archive.
#pragma once

#include <filesystem>
#include <memory>
#include <pugixml.hpp>
#include <string>

struct zip;

namespace dremlin::formats {

class Archive {
 public:
  explicit Archive(const std::filesystem::path& path);

  // Empty if there is no such member. Element names lose their namespace prefixes.
  pugi::xml_document Read(const std::string& member) const;

 private:
  std::unique_ptr<zip, void (*)(zip*)> zip_;
};

}  // namespace dremlin::formats

// A file that is being written, plain or as gzip.
#pragma once

#include <cstdio>
#include <filesystem>
#include <memory>
#include <string_view>

namespace dremlin::formats {

class OutputFile {
 public:
  explicit OutputFile(const std::filesystem::path& path, bool gzip = false);
  ~OutputFile();

  void Write(std::string_view bytes);
  void Close();

 private:
  struct Gzip;
  void Deflate(std::string_view bytes, bool is_last);
  void Store(std::string_view bytes);

  std::unique_ptr<std::FILE, int (*)(std::FILE*)> file_;
  std::unique_ptr<Gzip> gzip_;
};

}  // namespace dremlin::formats

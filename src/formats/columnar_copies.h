// Keeps the parsed columns of files that are read again and again, in temporary files.
#pragma once

#include <map>

#include "formats/format_reader.h"
#include "objects/staged_file.h"

namespace dremlin::formats {

// A file gets a copy when it is read for the second time, and loses it when it changes. Any thread
// may use this, and it must outlive the scans that do.
class ColumnarCopies {
 public:
  ColumnarCopies(std::function<objects::StagedFile()> stage, int64_t max_bytes)
      : stage_(std::move(stage)), max_bytes_(max_bytes) {}

  // The file's blocks, from its copy if it has one. `reading` stands for all else that decides its
  // rows: the options and the schema.
  std::unique_ptr<FileBlocks> Open(const FormatReader& reader, const SourceFile& file,
                                   const std::string& reading);

  // On disk, with the copies that are still being written or read.
  int64_t bytes() const { return bytes_; }

 private:
  class Copy;
  class Recorder;
  class Replayer;

  struct Entry {
    std::string version;
    int64_t last_read = 0;
    std::shared_ptr<Copy> copy;
    bool is_too_large = false;
  };

  bool MakeRoom(int64_t file_bytes, int64_t unread_since);

  std::function<objects::StagedFile()> stage_;
  int64_t max_bytes_;
  std::atomic<int64_t> bytes_ = 0;
  std::mutex mutex_;
  int64_t reads_ = 0;
  std::map<std::pair<std::string, std::string>, Entry> entries_;  // By path and reading.
};

// Differs whenever the file's bytes may. Nothing if it is gone, or changed so lately that another
// change might not show in its times.
std::optional<std::string> VersionOf(const std::filesystem::path& path);

}  // namespace dremlin::formats

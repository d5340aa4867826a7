// Where one bucket's objects lie on disk, and the records that hold what a file cannot.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "objects/object.h"
#include "objects/staged_file.h"

namespace dremlin::objects {

// An object is the file of its name under `files`. A name that a folder cannot hold ("a//b", "..",
// "dir/", or "a/b" beside "a") is escaped: its file lies under `records`, named by a hash.
// Links that lead out of the bucket are not objects. The caller does the locking.
class BucketFolder {
 public:
  BucketFolder(std::string name, std::filesystem::path files, std::filesystem::path records)
      : name_(std::move(name)), files_(std::move(files)), records_(std::move(records)) {}

  const std::filesystem::path& files() const { return files_; }

  Bucket Describe() const;
  void Record(const Bucket& bucket) const;
  void Remove() const;

  std::optional<Object> Find(const std::string& name) const;
  // See Store::Names.
  std::vector<std::string> Names(std::string_view prefix, bool shallow) const;
  // Gives the file to `object`, whose path, size and generation it sets.
  void Place(Object& object, StagedFile file, const Object& replaced) const;
  void Record(const Object& object) const;
  void Remove(const Object& object) const;

  // Each waits until a change of the bucket, or of an object, is on the disk. It needs no lock.
  void Sync() const;
  void Sync(const Object& object) const;

 private:
  std::filesystem::path RecordPath(std::string_view name) const;
  std::filesystem::path EscapedPath(std::string_view name) const;
  // The files that bear the name, of which the first is the object.
  std::vector<std::filesystem::path> FilesOf(const std::string& name) const;
  bool Contains(const std::filesystem::path& path) const;
  bool CanHold(const std::string& name) const;
  void Walk(const std::string& folder, std::string_view prefix, bool shallow, size_t limit,
            std::vector<std::string>& names) const;

  std::string name_;
  std::filesystem::path files_;  // Canonical.
  std::filesystem::path records_;
};

inline constexpr size_t kMaxObjectNameBytes = 1024;

// Whether Cloud Storage allows the name.
bool IsObjectName(std::string_view name);

}  // namespace dremlin::objects

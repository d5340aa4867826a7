#include "objects/bucket_folder.h"

#include <sys/stat.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/encoding.h"
#include "base/sha256.h"
#include "objects/file.h"

namespace dremlin::objects {
namespace {

namespace fs = std::filesystem;
using nlohmann::json;

constexpr size_t kMaxFileNameBytes = 255;

bool IsFileName(std::string_view name) {
  return !name.empty() && name != "." && name != ".." && name.size() <= kMaxFileNameBytes &&
         !name.starts_with(StagedFile::kPrefix) && name.find('\0') == std::string_view::npos;
}

bool IsRelativePath(std::string_view name) {
  for (size_t slash = name.find('/'); slash != std::string_view::npos; slash = name.find('/')) {
    if (!IsFileName(name.substr(0, slash))) return false;
    name.remove_prefix(slash + 1);
  }
  return IsFileName(name);
}

// A missing or damaged record is an empty one: the file is what matters.
json ReadRecord(const fs::path& path) {
  if (access(path.c_str(), R_OK) != 0) return json::object();
  const json record = json::parse(ReadFile(path), nullptr, false);
  return record.is_object() ? record : json::object();
}

uint64_t InodeOf(const fs::path& path) {
  struct stat facts{};
  return stat(path.c_str(), &facts) == 0 ? facts.st_ino : 0;
}

json RecordOf(const Object& object, const fs::path& file, const fs::path& folder) {
  json record = {{"name", object.name},
                 {"size", object.size},
                 {"generation", object.generation},
                 {"metageneration", object.metageneration},
                 {"updated", object.updated_micros},
                 {"attributes", object.attributes}};
  if (object.checksums) {
    record["md5"] = object.checksums->md5;
    record["crc32c"] = object.checksums->crc32c;
    record["inode"] = InodeOf(file);
    record["folderInode"] = InodeOf(folder);
  }
  return record;
}

bool Describes(const json& record, const Object& object) {
  return record.value("generation", int64_t{0}) == object.generation &&
         record.value("size", int64_t{0}) == object.size;
}

// Whether the file is another, though its size and time agree. In a copy of the whole folder all
// files are others, so that does not count.
bool WasSwapped(const json& record, const fs::path& file, const fs::path& folder) {
  return record.value("inode", uint64_t{0}) != InodeOf(file) &&
         record.value("folderInode", uint64_t{0}) == InodeOf(folder);
}

// The folders from the path's own up to `top`, any of which may be new.
void SyncFolders(fs::path path, const fs::path& top) {
  while (path != top && path.has_relative_path()) SyncToDisk(path = path.parent_path());
}

}  // namespace

bool IsObjectName(std::string_view name) {
  return !name.empty() && name.size() <= kMaxObjectNameBytes && name != "." && name != ".." &&
         name.find_first_of("\r\n") == std::string_view::npos && IsValidUtf8(name);
}

Bucket BucketFolder::Describe() const {
  const json record = ReadRecord(records_ / "bucket.json");
  const int64_t modified = FactsOf(files_).modified_micros;
  return {name_,
          record.value("project", ""),
          record.value("created", modified),
          record.value("updated", modified),
          record.value("metageneration", int64_t{1}),
          record.value("attributes", json::object())};
}

void BucketFolder::Record(const Bucket& bucket) const {
  const json record = {{"project", bucket.project},
                       {"created", bucket.created_micros},
                       {"updated", bucket.updated_micros},
                       {"metageneration", bucket.metageneration},
                       {"attributes", bucket.attributes}};
  ReplaceFile(records_ / "bucket.json", record.dump());
}

void BucketFolder::Remove() const {
  // Only empty folders go, so that a file which is no object (a link, say) is never lost.
  std::vector<fs::path> folders{files_};
  for (const auto& entry : fs::recursive_directory_iterator(files_)) folders.push_back(entry);
  for (const fs::path& folder : std::views::reverse(folders)) {
    const bool is_left_by_crash = folder.filename().native().starts_with(StagedFile::kPrefix);
    if (is_left_by_crash && unlink(folder.c_str()) == 0) continue;
    if (rmdir(folder.c_str()) != 0) throw FileError("remove", folder);
  }
  fs::remove_all(records_);
}

std::optional<Object> BucketFolder::Find(const std::string& name) const {
  if (!IsObjectName(name)) return std::nullopt;
  const std::vector<fs::path> files = FilesOf(name);
  if (files.empty()) return std::nullopt;
  const fs::path& path = files.front();
  const FileFacts facts = FactsOf(path);
  if (!facts.is_regular) return std::nullopt;
  Object object{name_, name, path, facts.size, facts.modified_micros, 1, facts.modified_micros};
  json record = ReadRecord(RecordPath(name));
  if (!Describes(record, object)) record = record.value("replaced", json::object());
  if (!Describes(record, object)) return object;
  object.metageneration = record.value("metageneration", object.metageneration);
  object.updated_micros = record.value("updated", object.updated_micros);
  object.attributes = record.value("attributes", json::object());
  if (record.contains("md5") && !WasSwapped(record, path, files_)) {
    object.checksums = {record["md5"], record["crc32c"]};
  }
  return object;
}

std::vector<std::string> BucketFolder::Names(std::string_view prefix, bool shallow) const {
  std::vector<std::string> names;
  const std::string folder(prefix.substr(0, prefix.rfind('/') + 1));
  if (folder.empty() ||
      (IsRelativePath(folder.substr(0, folder.size() - 1)) && Contains(files_ / folder))) {
    Walk(folder, prefix, shallow, SIZE_MAX, names);
  }
  std::error_code absent;
  for (const auto& entry : fs::directory_iterator(records_ / "escaped", absent)) {
    const fs::path record = records_ / "objects" / entry.path().filename();
    const std::string name = ReadRecord(record).value("name", "");
    if (!name.empty() && name.starts_with(prefix)) names.push_back(name);
  }
  std::ranges::sort(names);
  names.erase(std::unique(names.begin(), names.end()), names.end());
  return names;
}

// The length of an object's name bounds the recursion.
void BucketFolder::Walk(const std::string& folder, std::string_view prefix, bool shallow,
                        size_t limit, std::vector<std::string>& names) const {
  std::error_code ignored;
  for (const auto& entry : fs::directory_iterator(files_ / folder, ignored)) {
    if (names.size() >= limit) return;
    const std::string leaf = entry.path().filename();
    std::string name = folder + leaf;
    if (!name.starts_with(prefix) || !IsFileName(leaf) || !IsObjectName(name)) continue;
    if (entry.is_regular_file(ignored)) {
      if (!entry.is_symlink(ignored) || Contains(entry)) names.push_back(std::move(name));
    } else if (entry.is_directory(ignored) && !entry.is_symlink(ignored)) {
      Walk(name + '/', prefix, false, shallow ? names.size() + 1 : limit, names);
    }
  }
}

void BucketFolder::Place(Object& object, StagedFile file, const Object& replaced) const {
  const fs::path escaped = EscapedPath(object.name);
  object.path = CanHold(object.name) ? files_ / object.name : escaped;
  MakeFolders(object.path.parent_path());
  file.MoveInto(object.path.parent_path());

  SetModifiedTime(file.path(), std::max(NowMicros(), replaced.generation + 1));
  const FileFacts facts = FactsOf(file.path());
  object.size = facts.size;
  object.generation = object.updated_micros = facts.modified_micros;
  json record = RecordOf(object, file.path(), files_);
  // A crash may come between the two steps, and leave the earlier file.
  if (replaced.generation != 0) record["replaced"] = RecordOf(replaced, replaced.path, files_);
  ReplaceFile(RecordPath(object.name), record.dump());
  file.MoveTo(object.path);
  if (object.path != escaped) unlink(escaped.c_str());
}

void BucketFolder::Record(const Object& object) const {
  ReplaceFile(RecordPath(object.name), RecordOf(object, object.path, files_).dump());
}

void BucketFolder::Sync() const {
  SyncToDisk(records_ / "bucket.json");
  SyncFolders(records_ / "bucket.json", records_.parent_path().parent_path());
  SyncToDisk(files_.parent_path());
}

void BucketFolder::Sync(const Object& object) const {
  const fs::path record = RecordPath(object.name);
  SyncToDisk(record);
  SyncFolders(record, records_);
  SyncFolders(object.path, object.path == EscapedPath(object.name) ? records_ : files_);
}

void BucketFolder::Remove(const Object& object) const {
  // A hidden file goes first, so that no crash makes it the object.
  const std::vector<fs::path> files = FilesOf(object.name);
  for (const fs::path& file : std::views::reverse(files)) {
    if (unlink(file.c_str()) != 0) throw FileError("delete", file);
    if (file == EscapedPath(object.name)) continue;
    fs::path folder = file.parent_path();
    while (folder != files_ && rmdir(folder.c_str()) == 0) folder = folder.parent_path();
  }
  unlink(RecordPath(object.name).c_str());
}

std::vector<fs::path> BucketFolder::FilesOf(const std::string& name) const {
  std::vector<fs::path> files;
  const fs::path escaped = EscapedPath(name);
  const fs::path plain = files_ / name;
  if (FactsOf(escaped).is_regular) files.push_back(escaped);
  if (IsRelativePath(name) && FactsOf(plain).is_regular && Contains(plain)) files.push_back(plain);
  // A later file wins, but not through a link, whose target is written under its own name.
  if (files.size() == 2 && CanHold(name) &&
      FactsOf(plain).modified_micros > FactsOf(escaped).modified_micros) {
    std::ranges::reverse(files);
  }
  return files;
}

fs::path BucketFolder::RecordPath(std::string_view name) const {
  return records_ / "objects" / Sha256Hex(name);
}

fs::path BucketFolder::EscapedPath(std::string_view name) const {
  return records_ / "escaped" / Sha256Hex(name);
}

bool BucketFolder::Contains(const fs::path& path) const {
  std::error_code failure;
  const fs::path real = fs::canonical(path, failure);
  return !failure && std::ranges::mismatch(files_, real).in1 == files_.end();
}

bool BucketFolder::CanHold(const std::string& name) const {
  if (!IsRelativePath(name)) return false;
  const fs::path destination = files_ / name;
  fs::path path = files_;
  for (const fs::path& part : fs::path(name)) {
    path /= part;
    const fs::file_status status = fs::symlink_status(path);
    if (!fs::exists(status)) return true;
    if (path == destination ? !fs::is_regular_file(status) : !fs::is_directory(status))
      return false;
  }
  return true;
}

}  // namespace dremlin::objects

#include "objects/file.h"

#include <unistd.h>

#include <cerrno>
#include <system_error>

#include "objects/staged_file.h"

namespace dremlin::objects {

Error FileError(std::string_view action, const std::filesystem::path& path) {
  const int code = errno;
  Reason reason = Reason::kInvalid;
  if (code == ENOENT) reason = Reason::kNotFound;
  if (code == EACCES || code == EPERM || code == EROFS) reason = Reason::kAccessDenied;
  if (code == ENOSPC || code == EDQUOT || code == EMFILE) reason = Reason::kResourcesExceeded;
  return error::Of(reason, "Cannot {} {}: {}", action, path.string(),
                   std::generic_category().message(code));
}

File::File(std::filesystem::path path, int flags, int mode)
    : path_(std::move(path)), descriptor_(open(path_.c_str(), flags | O_CLOEXEC, mode)) {
  if (descriptor_ < 0) throw FileError(flags == O_RDONLY ? "read" : "write", path_);
}

File::~File() { close(descriptor_); }

size_t File::ReadAt(int64_t offset, std::span<char> buffer) const {
  while (true) {
    const ssize_t count = pread(descriptor_, buffer.data(), buffer.size(), offset);
    if (count >= 0) return count;
    if (errno != EINTR) throw FileError("read", path_);
  }
}

void File::ReadEach(const std::function<void(std::string_view)>& take) const {
  std::array<char, 1 << 16> buffer;
  while (true) {
    const ssize_t count = read(descriptor_, buffer.data(), buffer.size());
    if (count == 0) return;
    if (count < 0 && errno != EINTR) throw FileError("read", path_);
    if (count > 0) take({buffer.data(), static_cast<size_t>(count)});
  }
}

void File::Write(std::string_view bytes) {
  while (!bytes.empty()) {
    const ssize_t count = write(descriptor_, bytes.data(), bytes.size());
    if (count < 0 && errno != EINTR) throw FileError("write", path_);
    if (count > 0) bytes.remove_prefix(count);
  }
}

std::string ReadFile(const std::filesystem::path& path) {
  std::string text;
  File(path).ReadEach([&](std::string_view piece) { text += piece; });
  return text;
}

void ReplaceFile(const std::filesystem::path& path, std::string_view text) {
  std::filesystem::create_directories(path.parent_path());
  StagedFile file(path.parent_path());
  using std::filesystem::perms;
  std::filesystem::permissions(file.path(), perms::owner_read | perms::owner_write);
  file.Append(text);
  file.MoveTo(path);
}

}  // namespace dremlin::objects

// The bytes of a request or response, read once from front to back.
#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <memory>
#include <span>
#include <string>
#include <string_view>

namespace dremlin::http {

class Body {
 public:
  // Fills the front of the buffer and returns the count, which is 0 only at the end.
  using Reader = std::function<size_t(std::span<char>)>;

  Body() = default;
  Body(std::string text) : text_(std::move(text)) {}
  // `size` is -1 when it is not known in advance.
  explicit Body(Reader reader, int64_t size = -1) : reader_(std::move(reader)), size_(size) {}

  // Opens the file now, so a later replacement of it does not show.
  static Body OfFile(const std::filesystem::path& path, int64_t offset, int64_t size);
  static Body Gunzipped(Body compressed);

  // The whole length, or -1.
  int64_t size() const { return reader_ ? size_ : static_cast<int64_t>(text_.size()); }

  size_t Read(std::span<char> buffer);
  void ReadEach(const std::function<void(std::string_view)>& take);
  // Refuses a longer body with requestTooLarge.
  std::string ReadAll(size_t limit = SIZE_MAX);

 private:
  std::string text_;
  size_t position_ = 0;
  Reader reader_;
  int64_t size_ = -1;
};

}  // namespace dremlin::http

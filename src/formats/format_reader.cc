#include "formats/format_reader.h"

#include "formats/text/unicode.h"
#include "types/json_text.h"

namespace dremlin::formats {

void Notes::Add(std::string note) {
  constexpr size_t kMaxNotes = 50;
  const std::scoped_lock lock(mutex_);
  if (notes_.size() < kMaxNotes && std::ranges::count(notes_, note) == 0) {
    notes_.push_back(std::move(note));
  }
}

std::vector<std::string> Notes::All() const {
  const std::scoped_lock lock(mutex_);
  return notes_;
}

Error ErrorInFile(const SourceFile& file, const Error& cause) {
  const bool is_about_the_file = cause.reason() == Reason::kInvalid ||
                                 cause.reason() == Reason::kParseError ||
                                 cause.reason() == Reason::kRequired;
  if (!is_about_the_file || cause.location() == file.uri) return cause;
  return {Reason::kInvalid,
          fmt::format("Error while reading data, error message: {} File: {}",
                      RepairedUtf8(cause.message()) + (cause.message().ends_with('.') ? "" : "."),
                      file.uri),
          file.uri};
}

std::string Shown(std::string_view value) {
  constexpr size_t kMaxBytes = 80;
  std::string shown;
  AppendJsonString(shown, RepairedUtf8(value.substr(0, kMaxBytes)));
  return value.size() > kMaxBytes ? shown + "..." : shown;
}

AllWriters::AllWriters(std::span<ColumnWriter* const> wanted, const Schema& schema, size_t capacity)
    : writers_(wanted.begin(), wanted.end()) {
  for (size_t i = 0; i < writers_.size(); ++i) {
    if (writers_[i] != nullptr) continue;
    writers_[i] =
        unwanted_.emplace_back(std::make_unique<Column>(schema[i].type(), capacity)).get();
  }
}

}  // namespace dremlin::formats

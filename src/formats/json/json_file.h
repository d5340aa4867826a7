// One JSON file as blocks of objects: one a line or, in a lenient load, laid out in any way.
#pragma once

#include "formats/text/text_reader.h"

namespace dremlin::formats {

enum class JsonLayout {
  kLines,
  kLooseLines,  // With comments, Markdown fences, or commas between them.
  kFree,        // In an array, or indented.
};

// The records of a text. Each is meant to be an object, but need not be.
class JsonRecords {
 public:
  JsonRecords(std::string_view text, JsonLayout layout) : rest_(text), layout_(layout) {}
  std::optional<std::string_view> Next();

 private:
  std::string_view rest_;
  JsonLayout layout_;
};

class JsonFile {
 public:
  JsonFile(const ReadRequest& request, const SourceFile& file);

  JsonLayout layout() const { return layout_; }
  std::optional<TextBlock> Next();
  int64_t stored_bytes_read() const { return text_.stored_bytes_read(); }

 private:
  const ReadRequest& request_;
  TextReader text_;
  JsonLayout layout_;
};

}  // namespace dremlin::formats

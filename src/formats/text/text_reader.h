// Cuts a stream of text into blocks of whole records, and knows the line of each.
#pragma once

#include <functional>
#include <optional>

#include "formats/byte_stream.h"
#include "formats/format_reader.h"

namespace dremlin::formats {

constexpr bool IsLineEnd(char c) { return c == '\n' || c == '\r'; }

struct TextBlock {
  std::shared_ptr<const void> memory;
  std::string_view text;
  Place start;
  bool is_last = false;

  void RemovePrefix(size_t bytes);
};

// The places of positions in a block, which must be asked for in order.
class PlaceFinder {
 public:
  explicit PlaceFinder(TextBlock block) : rest_(std::move(block)) {}
  Place Of(const char* position) {
    rest_.RemovePrefix(position - rest_.text.data());
    return rest_.start;
  }

 private:
  TextBlock rest_;
};

// The length of the whole records with which a text starts; 0 if the first is unfinished.
using WholeRecords = std::function<size_t(std::string_view text)>;
size_t WholeLines(std::string_view text);

// The text of a file. It is UTF-8 unless `keep_latin1` and the file is ISO-8859-1.
std::unique_ptr<ByteStream> OpenText(const SourceFile& file, const ReadOptions& options,
                                     bool keep_latin1 = false);

class TextReader {
 public:
  explicit TextReader(std::unique_ptr<ByteStream> stream);

  // The start of the text, to learn its layout from. It is valid until the first call of Next.
  std::string_view head() const { return pending_.text; }
  std::optional<TextBlock> Next(const WholeRecords& whole_records);
  int64_t stored_bytes_read() const { return stream_->stored_bytes_read(); }

 private:
  std::optional<TextBlock> TakeBlock(const WholeRecords& whole_records);
  size_t BytesToEndOfGroup() const;
  void ReadMore();

  std::unique_ptr<ByteStream> stream_;
  TextBlock pending_;
  size_t next_bytes_;
  bool wants_more_ = false;
  int64_t lines_in_group_ = 0;
  double bytes_per_line_ = 0;  // In the latest block.
};

// The block with accents joined to their letters, as macOS does not store them.
TextBlock Composed(TextBlock block, bool has_escapes, Notes& notes);

// Why text that is not UTF-8 is refused.
inline constexpr std::string_view kNotUtf8 =
    "The text is not UTF-8. Set encoding to the file's, such as ISO-8859-1.";

}  // namespace dremlin::formats

#include "formats/text/text_reader.h"

#include "base/limits.h"
#include "formats/text/unicode.h"

namespace dremlin::formats {
namespace {

// Blocks grow, so that a small file uses several cores and a large one makes few parts.
constexpr size_t kFirstBlockBytes = limits::kMebibyte / 2;
constexpr size_t kMaxBlockBytes = 32 * limits::kMebibyte;
// The engine stores rows in groups of this many. A block that fills one exactly is compressed by
// the thread that parsed it, where any other is first copied to join its neighbours.
constexpr int64_t kLinesInGroup = 122'880;

// Counts LF, CR and CR LF once each. The byte-wide sums let the compiler use vectors.
int64_t CountLineEnds(std::string_view text) {
  constexpr size_t kStride = 224;
  if (text.empty()) return 0;
  const char* bytes = text.data();
  int64_t count = IsLineEnd(text.back()) ? 1 : 0;
  for (size_t start = 0; start + 1 < text.size(); start += kStride) {
    const size_t stop = std::min(start + kStride, text.size() - 1);
    uint8_t sum = 0;
    for (size_t i = start; i < stop; ++i) {
      sum += int{bytes[i] == '\n'} | (int{bytes[i] == '\r'} & int{bytes[i + 1] != '\n'});
    }
    count += sum;
  }
  return count;
}

struct Lines {
  size_t bytes = 0;
  int64_t count = 0;
};

// The first lines of the text, or all of it if it has fewer. No line end is cut in two.
Lines FirstLines(std::string_view text, int64_t wanted) {
  Lines lines;
  for (const size_t stride : {size_t{8192}, size_t{1}}) {
    while (lines.bytes < text.size() && lines.count < wanted) {
      size_t size = std::min(stride, text.size() - lines.bytes);
      if (text.substr(lines.bytes + size - 1).starts_with("\r\n")) ++size;
      const int64_t count = lines.count + CountLineEnds(text.substr(lines.bytes, size));
      if (stride > 1 && count >= wanted) break;
      lines = {lines.bytes + size, count};
    }
  }
  return lines;
}

}  // namespace

void TextBlock::RemovePrefix(size_t bytes) {
  start.line += CountLineEnds(text.substr(0, bytes));
  start.byte += static_cast<int64_t>(bytes);
  text.remove_prefix(bytes);
}

size_t WholeLines(std::string_view text) { return text.find_last_of("\r\n") + 1; }

std::unique_ptr<ByteStream> OpenText(const SourceFile& file, const ReadOptions& options,
                                     bool keep_latin1) {
  std::string encoding = options.encoding;
  const std::string marked = EncodingOfMark(ReadBytes(*UncompressedBytes(file.path), 4));
  if (!marked.empty() && (encoding.empty() || encoding == "UTF-8")) {
    if (!options.lenient) throw error::Invalid("The text is {0}. Set encoding to {0}.", marked);
    encoding = marked;
  }
  if (keep_latin1 && IsLatin1(encoding)) encoding.clear();
  return AsUtf8(UncompressedBytes(file.path), encoding);
}

TextReader::TextReader(std::unique_ptr<ByteStream> stream)
    : stream_(std::move(stream)), next_bytes_(kFirstBlockBytes) {
  constexpr std::string_view kByteOrderMark = "\uFEFF";
  ReadMore();
  if (pending_.text.starts_with(kByteOrderMark)) pending_.RemovePrefix(kByteOrderMark.size());
}

std::optional<TextBlock> TextReader::Next(const WholeRecords& whole_records) {
  while (true) {
    if (std::exchange(wants_more_, true) && !pending_.is_last) ReadMore();
    if (pending_.text.empty() && pending_.is_last) return std::nullopt;
    if (std::optional<TextBlock> block = TakeBlock(whole_records)) return block;
    if (pending_.text.size() > limits::kMaxRowBytes) {
      throw error::Invalid(
          "Line {} (byte {}): The row is larger than the maximum of 100 MB, or a quote in it is "
          "never closed.",
          pending_.start.line, pending_.start.byte);
    }
  }
}

std::optional<TextBlock> TextReader::TakeBlock(const WholeRecords& whole_records) {
  const std::string_view text = pending_.text;
  // A last CR may be the first half of a line end.
  const std::string_view sure = text.substr(0, text.size() - (text.ends_with('\r') ? 1 : 0));
  const int64_t wanted = kLinesInGroup - lines_in_group_;
  const Lines group = FirstLines(sure, wanted);
  // The last block keeps the end of the file, which tidying looks at, in one piece.
  const bool ends_group =
      group.count == wanted && (!pending_.is_last || text.size() - group.bytes > kFirstBlockBytes);
  size_t length = ends_group ? whole_records(sure.substr(0, group.bytes)) : 0;
  if (length == 0) length = pending_.is_last ? text.size() : whole_records(sure);
  if (length == 0) return std::nullopt;

  TextBlock block = pending_;
  block.text = text.substr(0, length);
  block.is_last &= length == text.size();
  pending_.RemovePrefix(length);
  const int64_t lines = pending_.start.line - block.start.line;
  lines_in_group_ = ends_group ? 0 : (lines_in_group_ + lines) % kLinesInGroup;
  bytes_per_line_ = static_cast<double>(length) / static_cast<double>(std::max<int64_t>(lines, 1));
  // Short lines leave several groups in what has been read.
  wants_more_ = !ends_group || pending_.text.size() < BytesToEndOfGroup();
  if (ends_group) next_bytes_ = kMaxBlockBytes;
  return block;
}

// An estimate, which errs on the long side.
size_t TextReader::BytesToEndOfGroup() const {
  constexpr double kMargin = 1.04;
  if (bytes_per_line_ == 0) return kMaxBlockBytes;
  return static_cast<size_t>(bytes_per_line_ * kMargin * (kLinesInGroup - lines_in_group_));
}

void TextReader::ReadMore() {
  const size_t kept = pending_.text.size();
  const size_t missing = std::max(BytesToEndOfGroup(), kept + kFirstBlockBytes) - kept;
  const size_t wanted = std::max(std::min(next_bytes_, missing), kept / 2);
  next_bytes_ = std::min(next_bytes_ * 2, kMaxBlockBytes);
  const std::shared_ptr<char[]> memory = std::make_unique_for_overwrite<char[]>(kept + wanted);
  pending_.text.copy(memory.get(), kept);
  const size_t added = stream_->Read({memory.get() + kept, wanted});
  pending_.memory = memory;
  pending_.text = {memory.get(), kept + added};
  pending_.is_last = added < wanted;
}

TextBlock Composed(TextBlock block, bool has_escapes, Notes& notes) {
  if (auto composed = ComposedUtf8(block.text, has_escapes)) {
    const auto memory = std::make_shared<std::string>(std::move(*composed));
    block.memory = memory;
    block.text = *memory;
    notes.Add("Accents that were stored apart are joined to their letters (Unicode form NFC).");
  }
  return block;
}

}  // namespace dremlin::formats

#include "formats/text/text_reader.h"

#include "base/limits.h"
#include "formats/text/unicode.h"

namespace dremlin::formats {
namespace {

// Blocks grow, so that a small file uses several cores and a large one makes few parts.
constexpr size_t kFirstBlockBytes = limits::kMebibyte / 2;
constexpr size_t kMaxBlockBytes = 8 * limits::kMebibyte;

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
    // A last CR may be the first half of a line end.
    const std::string_view sure =
        pending_.text.substr(0, pending_.text.size() - (pending_.text.ends_with('\r') ? 1 : 0));
    const size_t length = pending_.is_last ? pending_.text.size() : whole_records(sure);
    if (length > 0) {
      TextBlock block = pending_;
      block.text = block.text.substr(0, length);
      pending_.RemovePrefix(length);
      return block;
    }
    if (pending_.text.size() > limits::kMaxRowBytes) {
      throw error::Invalid(
          "Line {} (byte {}): The row is larger than the maximum of 100 MB, or a quote in it is "
          "never closed.",
          pending_.start.line, pending_.start.byte);
    }
  }
}

void TextReader::ReadMore() {
  const size_t kept = pending_.text.size();
  const size_t wanted = std::max(next_bytes_, kept / 2);
  next_bytes_ = std::min(next_bytes_ * 2, kMaxBlockBytes);
  const std::shared_ptr<char[]> memory = std::make_unique_for_overwrite<char[]>(kept + wanted);
  pending_.text.copy(memory.get(), kept);
  const size_t added = stream_->Read({memory.get() + kept, wanted});
  pending_.memory = memory;
  pending_.text = {memory.get(), kept + added};
  pending_.is_last = added < wanted;
}

TextBlock Composed(TextBlock block, Notes& notes) {
  if (auto composed = ComposedUtf8(block.text)) {
    const auto memory = std::make_shared<std::string>(std::move(*composed));
    block.memory = memory;
    block.text = *memory;
    notes.Add("Accents that were stored apart are joined to their letters (Unicode form NFC).");
  }
  return block;
}

}  // namespace dremlin::formats

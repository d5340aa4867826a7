#include "formats/json/json_file.h"

#include "base/ascii.h"
#include "formats/text/byte_finder.h"

namespace dremlin::formats {
namespace {

size_t LineLength(std::string_view text) {
  // Searching far for a line feed would take quadratic time in a file of carriage returns.
  constexpr size_t kStride = 1024;
  for (size_t start = 0; start < text.size(); start += kStride) {
    const std::string_view piece = text.substr(start, kStride);
    const std::string_view line = piece.substr(0, piece.find('\n'));
    const size_t length = std::min(line.size(), line.find('\r'));
    if (length < piece.size()) return start + length;
  }
  return text.size();
}

bool IsRemark(std::string_view line) {
  return line.starts_with("//") || line.starts_with('#') || line.starts_with("```");
}

// Skips what may stand between objects: white space, and in a loose layout remarks and commas.
std::string_view SkipGap(std::string_view text, JsonLayout layout) {
  const std::string_view marks = layout == JsonLayout::kFree ? ",[]" : ",";
  const bool is_loose = layout != JsonLayout::kLines;
  while (!text.empty() && text[0] != '{') {
    if (IsSpace(text[0]) || (is_loose && marks.find(text[0]) != std::string_view::npos)) {
      text.remove_prefix(1);
    } else if (is_loose && IsRemark(text)) {
      text.remove_prefix(LineLength(text));
    } else {
      break;
    }
  }
  return text;
}

// The length of the object with which the text starts, or 0 if it is not closed.
size_t ObjectLength(std::string_view text) {
  const char* const end = text.data() + text.size();
  const char* escaped = nullptr;
  bool in_string = false;
  int64_t depth = 0;
  ByteFinder finder(text, {'"', '\\', '{', '}'});
  for (const char* hit = finder.Next(); hit != end; hit = finder.Next()) {
    if (hit == escaped) continue;
    if (*hit == '\\') {
      escaped = hit + 1;
    } else if (*hit == '"') {
      in_string = !in_string;
    } else if (!in_string) {
      depth += *hit == '{' ? 1 : -1;
      if (depth == 0) return hit + 1 - text.data();
    }
  }
  return 0;
}

// Anything but an object is a record to the end of its line, to be refused.
size_t FreeRecordLength(std::string_view text) {
  return text.starts_with('{') ? ObjectLength(text) : LineLength(text);
}

size_t WholeFreeRecords(std::string_view text) {
  size_t whole = 0;
  while (true) {
    const std::string_view rest = SkipGap(text.substr(whole), JsonLayout::kFree);
    const size_t length = FreeRecordLength(rest);
    if (length == 0 || length == rest.size()) return whole;
    whole = text.size() - rest.size() + length;
  }
}

// Python writes NaN and Infinity with no quotes.
TextBlock WithQuotedNonFinite(TextBlock block) {
  const std::string_view text = block.text;
  if (text.find("NaN") == std::string_view::npos &&
      text.find("Infinity") == std::string_view::npos) {
    return block;
  }
  const auto quoted = std::make_shared<std::string>();
  bool in_string = false;
  for (size_t i = 0; i < text.size();) {
    size_t length = in_string && text[i] == '\\' ? 2 : 1;
    for (const std::string_view word : {"NaN", "Infinity", "-Infinity"}) {
      if (!in_string && text.substr(i).starts_with(word)) length = word.size();
    }
    const std::string_view quote = length > 2 ? "\"" : "";
    quoted->append(quote).append(text.substr(i, length)).append(quote);
    in_string = in_string != (text[i] == '"') && !IsLineEnd(text[i]);
    i += length;
  }
  block.memory = quoted;
  block.text = *quoted;
  return block;
}

JsonLayout FindLayout(std::string_view head, const ReadOptions& options) {
  if (!options.lenient) return JsonLayout::kLines;
  const std::string_view start = SkipGap(head, JsonLayout::kLooseLines);
  const std::string_view line = start.substr(0, LineLength(start));
  const size_t length = line.starts_with('{') ? ObjectLength(line) : 0;
  const bool is_one_object =
      length > 0 && SkipGap(line.substr(length), JsonLayout::kLooseLines).empty();
  return is_one_object ? JsonLayout::kLooseLines : JsonLayout::kFree;
}

}  // namespace

std::optional<std::string_view> JsonRecords::Next() {
  rest_ = SkipGap(rest_, layout_);
  if (rest_.empty()) return std::nullopt;
  const size_t length = layout_ == JsonLayout::kFree ? FreeRecordLength(rest_) : LineLength(rest_);
  std::string_view record = rest_.substr(0, length == 0 ? rest_.size() : length);
  rest_.remove_prefix(record.size());
  while (layout_ == JsonLayout::kLooseLines && (record.ends_with(',') || record.ends_with(' '))) {
    record.remove_suffix(1);
  }
  return record;
}

JsonFile::JsonFile(const ReadRequest& request, const SourceFile& file)
    : request_(request),
      text_(OpenText(file, request.options)),
      layout_(FindLayout(text_.head(), request.options)) {}

std::optional<TextBlock> JsonFile::Next() {
  auto block = text_.Next(layout_ == JsonLayout::kFree ? WholeFreeRecords : WholeLines);
  if (!block || !request_.options.lenient) return block;
  return Composed(WithQuotedNonFinite(std::move(*block)), /*has_escapes=*/true, *request_.notes);
}

}  // namespace dremlin::formats

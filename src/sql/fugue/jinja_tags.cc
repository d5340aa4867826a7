#include "sql/fugue/jinja_tags.h"

#include <map>

#include "base/ascii.h"
#include "base/json_fields.h"
#include "sql/fugue/script.h"

namespace dremlin::sql::fugue {
namespace {

// These two bound inja's recursion.
constexpr size_t kMaxTagBytes = 1'000;
constexpr int kMaxStatementTags = 1'000;

using Spellings = std::map<std::string_view, std::string_view>;

class TagRewriter {
 public:
  explicit TagRewriter(std::string_view text) : text_(text) {}

  std::string Run() {
    while (next_ < text_.size()) {
      if (At("{{") || At("{%")) {
        RewriteTag();
      } else if (At("{#")) {
        const size_t end = text_.find("#}", next_ + 2);
        if (end == std::string_view::npos) throw error::At(Here(), "Unclosed Jinja comment");
        Copy(end + 2 - next_);
      } else {
        Copy(1);
      }
    }
    return std::move(out_);
  }

 private:
  bool At(std::string_view prefix) const { return text_.substr(next_).starts_with(prefix); }

  void Copy(size_t bytes) {
    out_ += text_.substr(next_, bytes);
    next_ += bytes;
  }

  void CopySpace() {
    while (next_ < text_.size() && IsSpace(text_[next_])) Copy(1);
  }

  Position Here() const {
    const std::string_view before = text_.substr(0, next_);
    return {static_cast<int>(std::ranges::count(before, '\n') + 1),
            static_cast<int>(next_ - before.rfind('\n'))};
  }

  std::string_view NextWord() const {
    size_t end = next_;
    while (end < text_.size() && (IsWordCharacter(text_[end]) || text_[end] == '.')) ++end;
    return text_.substr(next_, end - next_);
  }

  void RewriteKnownWord(const Spellings& known, std::string_view kind) {
    const std::string_view word = NextWord();
    const auto found = known.find(word);
    if (found == known.end())
      throw NeedsRealFugue(Here(), fmt::format("Jinja's {} {}", kind, word));
    out_ += found->second;
    next_ += word.size();
  }

  void RewriteTag() {
    static const Spellings kStatements = {{"if", "if"},     {"elif", "else if"},
                                          {"else", "else"}, {"endif", "endif"},
                                          {"for", "for"},   {"endfor", "endfor"}};
    const size_t start = next_;
    const bool is_statement = At("{%");
    const std::string closer = is_statement ? "%}" : "}}";
    Copy(text_.substr(next_ + 2).starts_with('-') ? 3 : 2);
    CopySpace();
    const bool is_loop = is_statement && NextWord() == "for";
    if (is_statement) {
      if (++statement_tags_ > kMaxStatementTags) {
        throw error::At(Here(), "A script may have at most {} Jinja statements", kMaxStatementTags);
      }
      RewriteKnownWord(kStatements, "statement");
    }
    while (!At(closer) && !At('-' + closer)) {
      if (next_ == text_.size() || next_ - start > kMaxTagBytes) {
        next_ = start;
        throw error::At(Here(), "This Jinja tag does not end within {} bytes", kMaxTagBytes);
      }
      RewritePiece();
    }
    const bool trims = At("-");
    Copy(trims ? 3 : 2);
    if (is_loop) out_ += trims ? "{{ next_turn() -}}" : "{{ next_turn() }}";
  }

  void RewritePiece() {
    const char c = text_[next_];
    if (IsWordCharacter(c)) return RewriteWord();
    if (c == '\'' || c == '"') return RewriteString();
    if (IsSpace(c) || std::string_view("()[],<>=!|").find(c) != std::string_view::npos) {
      return Copy(1);
    }
    throw NeedsRealFugue(Here(), "arithmetic or other such operators in Jinja");
  }

  void RewriteWord() {
    static const Spellings kOperators = {
        {"and", "and"}, {"or", "or"}, {"not", "not"}, {"in", "in"}};
    static const Spellings kFunctions = {{"default", "default"}, {"join", "joined"},
                                         {"length", "length"},   {"lower", "lower"},
                                         {"range", "count_to"},  {"upper", "upper"}};
    static const Spellings kNames = {{"True", "true"},
                                     {"False", "false"},
                                     {"loop.first", "loop.is_first"},
                                     {"loop.last", "loop.is_last"},
                                     {"loop.index", "loop.index1"},
                                     {"loop.index0", "loop.index"}};
    const std::string_view word = NextWord();
    const bool is_called = TrimSpace(text_.substr(next_ + word.size())).starts_with('(') ||
                           TrimSpace(out_).ends_with('|');
    if (is_called && !kOperators.contains(word)) return RewriteKnownWord(kFunctions, "function");
    if (kNames.contains(word)) return RewriteKnownWord(kNames, "name");
    Copy(word.size());
  }

  // The empty string is null, since only that is false to inja.
  void RewriteString() {
    const size_t end = text_.find(text_[next_], next_ + 1);
    if (end == std::string_view::npos) throw error::At(Here(), "Unclosed string in a Jinja tag");
    const std::string_view content = text_.substr(next_ + 1, end - next_ - 1);
    if (content.find('\\') != std::string_view::npos) {
      throw NeedsRealFugue(Here(), "escapes in Jinja's strings");
    }
    out_ += content.empty() ? "null" : Json(content).dump();
    next_ = end + 1;
  }

  std::string_view text_;
  size_t next_ = 0;
  int statement_tags_ = 0;
  std::string out_;
};

}  // namespace

std::string TagsForInja(std::string_view text) { return TagRewriter(text).Run(); }

}  // namespace dremlin::sql::fugue

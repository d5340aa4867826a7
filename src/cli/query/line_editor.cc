#include "cli/query/line_editor.h"

#include <histedit.h>
#include <langinfo.h>
#include <poll.h>
#include <unistd.h>

#include <clocale>
#include <cwchar>

#include "base/ascii.h"
#include "cli/interrupts.h"
#include "cli/terminal.h"

namespace dremlin::cli {
namespace {

constexpr int kHistoryEntries = 1000;
constexpr size_t kMaxListedWords = 200;

// A signal may land on any thread, so waiting for a key also watches for one.
int ReadCharacter(EditLine*, wchar_t* character) {
  std::mbstate_t state{};
  while (PendingInterrupt() == 0) {
    pollfd input{STDIN_FILENO, POLLIN, 0};
    if (poll(&input, 1, 50) <= 0) continue;
    char byte = 0;
    if (read(STDIN_FILENO, &byte, 1) != 1) break;
    const size_t length = std::mbrtowc(character, &byte, 1, &state);
    if (length <= 1) return 1;
    if (length == static_cast<size_t>(-1)) state = {};
  }
  return 0;
}

std::string_view LastWord(std::string_view text) {
  size_t start = text.size();
  while (start > 0 && (IsWordCharacter(text[start - 1]) || text[start - 1] == '.')) --start;
  return text.substr(start);
}

std::string CommonPrefix(const std::vector<std::string>& words) {
  std::string prefix = words.front();
  for (const std::string& word : words) {
    while (!StartsWithIgnoreCase(word, prefix)) prefix.pop_back();
  }
  return prefix;
}

void ListWords(const std::vector<std::string>& words) {
  const std::span listed = std::span(words).first(std::min(words.size(), kMaxListedWords));
  size_t width = 0;
  for (const std::string& word : listed) width = std::max(width, DisplayWidth(word) + 2);
  const size_t columns = std::max<size_t>(TerminalWidth(stderr) / width, 1);
  for (size_t i = 0; i < listed.size(); ++i) {
    fmt::print(stderr, "{}{:{}}", i % columns == 0 ? "\n" : "", listed[i], width);
  }
  fmt::println(stderr, "{}", listed.size() < words.size() ? "\n…" : "");
}

}  // namespace

struct LineEditor::State {
  static State& Of(EditLine* editor) {
    void* state = nullptr;
    el_get(editor, EL_CLIENTDATA, &state);
    return *static_cast<State*>(state);
  }

  static char* Prompt(EditLine* editor) { return Of(editor).prompt.data(); }

  static unsigned char Complete(EditLine* editor, int /*key*/) {
    const LineInfo* info = el_line(editor);
    const std::string word(LastWord({info->buffer, info->cursor}));
    if (word.empty()) {
      el_insertstr(editor, " ");  // A pasted tab still separates words.
      return CC_REFRESH;
    }
    const std::vector<std::string> words =
        Of(editor).completer(word, {info->buffer, info->lastchar});
    if (words.empty()) return CC_REFRESH_BEEP;
    const std::string prefix = CommonPrefix(words);
    if (words.size() > 1 && prefix.size() <= word.size()) {
      ListWords(words);
      return CC_REDISPLAY;
    }
    el_deletestr(editor, static_cast<int>(word.size()));
    el_insertstr(editor, prefix.c_str());
    return CC_REFRESH;
  }

  std::filesystem::path history_file;
  Completer completer;
  std::string prompt;
  HistEvent event{};
  std::unique_ptr<History, void (*)(History*)> entries{history_init(), history_end};
  // The prompt goes to standard error, so that results can be redirected.
  std::unique_ptr<EditLine, void (*)(EditLine*)> editor{el_init("dremlin", stdin, stderr, stderr),
                                                        el_end};
};

LineEditor::LineEditor(std::filesystem::path history_file, Completer completer) {
  // SQL is UTF-8, whatever the user's locale says.
  std::setlocale(LC_CTYPE, "");
  if (std::string_view(nl_langinfo(CODESET)) != "UTF-8") std::setlocale(LC_CTYPE, "C.UTF-8");
  state_ = std::make_unique<State>();
  state_->history_file = std::move(history_file);
  state_->completer = std::move(completer);

  History* entries = state_->entries.get();
  history(entries, &state_->event, H_SETSIZE, kHistoryEntries);
  history(entries, &state_->event, H_SETUNIQUE, 1);
  history(entries, &state_->event, H_LOAD, state_->history_file.c_str());

  EditLine* editor = state_->editor.get();
  el_set(editor, EL_CLIENTDATA, state_.get());
  el_set(editor, EL_EDITOR, "emacs");
  el_set(editor, EL_PROMPT, State::Prompt);
  el_set(editor, EL_HIST, history, entries);
  el_set(editor, EL_GETCFN, ReadCharacter);
  el_set(editor, EL_ADDFN, "complete", "Complete the word", State::Complete);
  el_set(editor, EL_BIND, "^I", "complete", nullptr);
  el_set(editor, EL_BIND, "^R", "em-inc-search-prev", nullptr);
  el_set(editor, EL_BIND, "^W", "ed-delete-prev-word", nullptr);
  el_source(editor, nullptr);
}

LineEditor::~LineEditor() = default;

std::optional<std::string> LineEditor::ReadLine(std::string prompt) {
  state_->prompt = std::move(prompt);
  el_resize(state_->editor.get());
  int length = 0;
  const char* line = el_gets(state_->editor.get(), &length);
  if (line == nullptr || length <= 0) fmt::println(stderr, "");
  ThrowIfInterrupted();
  if (line == nullptr || length <= 0) return std::nullopt;
  return line;
}

void LineEditor::Remember(const std::string& entry) {
  history(state_->entries.get(), &state_->event, H_ENTER, entry.c_str());
  history(state_->entries.get(), &state_->event, H_SAVE, state_->history_file.c_str());
}

}  // namespace dremlin::cli

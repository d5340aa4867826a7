// Reads lines from the terminal, with editing, history and completion.
#pragma once

#include <filesystem>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace dremlin::cli {

class LineEditor {
 public:
  // Gives the words that could replace `word`, which stands before the cursor in `line`.
  using Completer =
      std::function<std::vector<std::string>(std::string_view word, std::string_view line)>;

  LineEditor(std::filesystem::path history_file, Completer completer);
  ~LineEditor();

  // With its line end; nothing at the end of input. Throws Interrupted on a signal.
  std::optional<std::string> ReadLine(std::string prompt);
  void Remember(const std::string& entry);

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace dremlin::cli

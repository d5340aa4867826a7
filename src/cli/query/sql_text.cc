#include "cli/query/sql_text.h"

#include <re2/re2.h>

#include "base/ascii.h"
#include "base/error.h"
#include "cli/terminal.h"

namespace dremlin::cli {
namespace {

// The last position in the message, since text that it quotes may look like one.
std::optional<Position> PositionIn(std::string_view message) {
  Position position;
  const RE2 pattern(R"((?s).*\bat \[(\d+):(\d+)\])");
  if (!RE2::PartialMatch(message, pattern, &position.line, &position.column)) return std::nullopt;
  return position;
}

std::optional<std::string_view> LineOf(std::string_view sql, int number) {
  for (const auto piece : std::views::split(sql, '\n')) {
    if (--number != 0) continue;
    const std::string_view line(piece.begin(), piece.end());
    return line.substr(0, line.find_last_not_of('\r') + 1);
  }
  return std::nullopt;
}

std::vector<std::string> CharactersOf(std::string_view line) {
  std::vector<std::string> characters;
  for (const char c : line) {
    const bool continues = (c & 0xC0) == 0x80 && !characters.empty();
    (continues ? characters.back() : characters.emplace_back()) += c == '\t' ? ' ' : c;
  }
  return characters;
}

// The length of the quoted text or comment that begins `sql`: 0 if none does, npos if it is open.
size_t SkippedLength(std::string_view sql) {
  if (sql.starts_with("--") || sql.starts_with('#')) return std::min(sql.find('\n'), sql.size());
  if (sql.starts_with("/*")) {
    const size_t end = sql.find("*/", 2);
    return end == std::string_view::npos ? end : end + 2;
  }
  if (sql[0] != '\'' && sql[0] != '"' && sql[0] != '`') return 0;
  const bool is_triple = sql[0] != '`' && sql.starts_with(std::string(3, sql[0]));
  const std::string_view quote = sql.substr(0, is_triple ? 3 : 1);
  for (size_t i = quote.size(); i < sql.size(); i += sql[i] == '\\' ? 2 : 1) {
    if (sql.substr(i).starts_with(quote)) return i + quote.size();
    // Only triple quotes span lines; the server will say what is wrong with this one.
    if (sql[i] == '\n' && !is_triple) return 1;
  }
  return is_triple ? std::string_view::npos : 1;
}

}  // namespace

std::string WithCaret(const std::string& message, std::string_view sql, std::string_view file) {
  constexpr size_t kCharactersEachSide = 70;
  const std::optional<Position> position = PositionIn(message);
  const auto line = position ? LineOf(sql, position->line) : std::nullopt;
  if (!line) return file.empty() ? message : fmt::format("{}: {}", file, message);

  const std::vector<std::string> characters = CharactersOf(*line);
  const size_t caret = std::min<size_t>(position->column - 1, characters.size());
  const size_t first = caret - std::min(caret, kCharactersEachSide);
  const size_t end = std::min(caret + kCharactersEachSide, characters.size());
  const auto text = [&](size_t from, size_t to) {
    return Printable(fmt::to_string(fmt::join(std::span(characters).subspan(from, to - from), "")));
  };
  const std::string before = (first > 0 ? "…" : "") + text(first, caret);
  const std::string after = text(caret, end) + (end < characters.size() ? "…" : "");
  const std::string place = fmt::format("{}{}{}", file, file.empty() ? "" : ":", position->line);
  return fmt::format("{}\n  {} | {}{}\n  {:{}} | {:{}}^", message, place, before, after, "",
                     DisplayWidth(place), "", DisplayWidth(before));
}

bool EndsWithSemicolon(std::string_view sql) {
  char last = ' ';
  while (!sql.empty()) {
    const size_t skipped = SkippedLength(sql);
    if (skipped == std::string_view::npos) return false;
    const bool is_comment = skipped > 0 && (sql[0] == '-' || sql[0] == '#' || sql[0] == '/');
    if (!is_comment && !IsSpace(sql[0])) last = sql[0];
    sql.remove_prefix(std::max<size_t>(skipped, 1));
  }
  return last == ';';
}

}  // namespace dremlin::cli

#include "cli/pipeline/run_report.h"

#include "base/ascii.h"
#include "cli/bigquery_client.h"
#include "cli/query/result_printer.h"

namespace dremlin::cli {
namespace {

constexpr size_t kMaxNamedFailures = 5;

bool IsSet(const Json& run, const char* option) { return At(run, option) == true; }

std::string StateWord(const Json& run, std::string_view state) {
  if (state != "SUCCEEDED") return ToLower(state);
  if (IsSet(run, "/options/test")) return "passed";
  return IsSet(run, "/options/dryRun") ? "valid" : "done";
}

// The line of SQL that an error's [line:column] points at.
std::string LineAtFault(const Json& step) {
  const Json& log = At(step, "/log");
  if (log.empty()) return "";
  const std::string error = TextAt(log.back(), "/error");
  const size_t mark = error.rfind(" at [");
  if (mark == std::string::npos) return "";
  const size_t start = mark + 5;
  int64_t line = ParseInteger(error.substr(start, error.find(':', start) - start)).value_or(0);
  const std::string sql = TextAt(log.back(), "/sql");
  for (const auto text : std::views::split(sql, '\n')) {
    if (--line == 0) return std::string(TrimSpace({text.begin(), text.end()}));
  }
  return "";
}

void PrintFailure(const Json& step) {
  constexpr size_t kSqlWidth = 160;
  const std::string file = TextAt(step, "/file");
  WriteOutput(fmt::format("  {}{}{}\n", Printable(file), file.empty() ? "" : ": ",
                          Printable(TextAt(step, "/message"))));
  if (const std::string line = LineAtFault(step); !line.empty()) {
    WriteOutput(fmt::format("  | {}\n", Shortened(Printable(line), kSqlWidth)));
  }
  if (const Json& rows = At(step, "/rows"); rows.is_object()) {
    PrintTexts(OutputFormat::kTable, rows.at("columns"), rows.at("values"));
  }
}

void PrintStep(const Json& run, const Json& step) {
  const std::string state = TextAt(step, "/state");
  const std::string message = TextAt(step, "/message");
  std::string details = TextAt(step, "/type");
  if (state != "FAILED" && !message.empty()) details += "; " + message;
  if (state == "SUCCEEDED") {
    details += fmt::format("; {} ms", CountAt(step, "/endTime") - CountAt(step, "/startTime"));
  }
  WriteOutput(fmt::format("{:<9} {} ({})\n", state == "FAILED" ? state : StateWord(run, state),
                          Printable(TextAt(step, "/id")), Printable(details)));
  if (state == "FAILED") PrintFailure(step);
}

}  // namespace

void RunReport::Show(const Json& run) {
  std::vector<std::string> running;
  const Json& steps = At(run, "/actions");
  for (const Json& step : steps) {
    const std::string id = TextAt(step, "/id");
    const std::string state = TextAt(step, "/state");
    if (state == "RUNNING") {
      running.push_back(id.substr(id.rfind('.') + 1));
    } else if (state != "PENDING" && printed_.insert(id).second) {
      progress_.Erase();
      PrintStep(run, step);
    }
  }
  progress_.Show(fmt::to_string(fmt::join(running, ", ")), std::ssize(printed_), std::ssize(steps));
}

void RunReport::Finish(const Json& run) {
  progress_.Erase();
  if (const std::string error = TextAt(run, "/error"); !error.empty()) {
    throw error::Invalid("{}", error);
  }
  std::vector<std::string> counts;
  for (const auto& [state, count] : At(run, "/counts").items()) {
    counts.push_back(fmt::format("{} {}", count.dump(), StateWord(run, state)));
  }
  if (counts.empty()) counts.emplace_back("Nothing to run");
  fmt::println(stderr, "{} in {}{}", fmt::join(counts, ", "), progress_.Elapsed(),
               IsSet(run, "/options/dryRun") ? "; a dry run changes nothing" : "");
  if (TextAt(run, "/state") == "SUCCEEDED") return;
  std::vector<std::string> failed;
  for (const Json& step : At(run, "/actions")) {
    if (TextAt(step, "/state") == "FAILED") failed.push_back(Printable(TextAt(step, "/id")));
  }
  if (failed.empty()) throw error::Invalid("The run was cancelled");
  throw error::Invalid("{}{} failed", fmt::join(failed | std::views::take(kMaxNamedFailures), ", "),
                       failed.size() > kMaxNamedFailures ? " and others" : "");
}

}  // namespace dremlin::cli

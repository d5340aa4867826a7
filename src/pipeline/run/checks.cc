#include "pipeline/run/checks.h"

#include "catalog/json_members.h"
#include "pipeline/limits.h"
#include "sql/syntax/script_parser.h"
#include "types/value_text.h"

namespace dremlin::pipeline {
namespace {

using Row = std::vector<std::string>;
using warehouse::Result;

std::string Rows(size_t count) {
  return fmt::format("{} row{}", fmt::group_digits(count), count == 1 ? "" : "s");
}

std::shared_ptr<const Result> Query(const JobRunner& jobs, const std::string& sql) {
  if (std::shared_ptr<const Result> rows = jobs.Run(sql).rows) return rows;
  throw error::Invalid("The statement is not a query");
}

Row NamesOf(const Schema& schema) {
  Row names;
  for (const Field& field : schema) names.push_back(field.name);
  return names;
}

std::string PrintableText(Cell cell) {
  std::string text;
  AppendPrintable(text, cell);
  return text;
}

// To Dataform, 1 and 1.0 are the same, but 1 and '1' are not.
std::string ComparableText(Cell cell) {
  std::string text = ToLiteral(cell);
  if (cell.type().is(kFloat64) && text.ends_with(".0")) text.resize(text.size() - 2);
  return text;
}

// In the order of `columns`, all of which the result has.
std::vector<Row> TextsOf(const Result& result, const Row& columns, std::string (*text_of)(Cell)) {
  std::vector<size_t> indexes;
  for (const std::string& name : columns) indexes.push_back(*FindField(result.schema(), name));
  std::vector<Row> rows;
  result.VisitRows(0, [&](const Batch& batch, size_t row) {
    Row& texts = rows.emplace_back();
    for (const size_t index : indexes) texts.push_back(text_of(batch.At(row, index)));
    return true;
  });
  return rows;
}

bool HaveSameNames(const Schema& a, const Schema& b) {
  return a.size() == b.size() &&
         std::ranges::all_of(a, [&](const Field& f) { return FindField(b, f.name).has_value(); });
}

bool IsOrdered(const std::string& sql) {
  const sql::ast::Statements statements = sql::ParseScript(sql);
  const auto* query = statements.back().As<sql::ast::QueryPtr>();
  return query != nullptr && !(*query)->order_by.empty();
}

// Adds the sorted rows that `others` lacks, under the label, and returns how many there are.
size_t ShowDifference(const char* label, const std::vector<Row>& rows,
                      const std::vector<Row>& others, ShownRows& shown) {
  std::vector<Row> difference;
  std::ranges::set_difference(rows, others, std::back_inserter(difference));
  for (Row& row : difference | std::views::take(limits::kMaxShownRows / 2)) {
    row.insert(row.begin(), label);
    shown.values.push_back(std::move(row));
  }
  return difference.size();
}

Outcome Compare(Row columns, std::vector<Row> actual, std::vector<Row> expected, bool is_ordered) {
  if (actual == expected) return {};
  const auto first_difference = std::ranges::mismatch(actual, expected).in1 - actual.begin();
  std::ranges::sort(actual);
  std::ranges::sort(expected);
  if (actual == expected) {
    if (!is_ordered) return {};
    return {State::kFailed,
            fmt::format("The rows come in another order, from row {} on", first_difference + 1)};
  }
  columns.insert(columns.begin(), "row is");
  ShownRows shown{std::move(columns)};
  const size_t missing = ShowDifference("missing", expected, actual, shown);
  const size_t unexpected = ShowDifference("unexpected", actual, expected, shown);
  return {State::kFailed, fmt::format("{} missing, {} unexpected", Rows(missing), Rows(unexpected)),
          std::move(shown)};
}

}  // namespace

Outcome CheckAssertion(const JobRunner& jobs, const Action& assertion) {
  const std::string view = sql::QuoteName(assertion.id);
  jobs.Run(fmt::format("CREATE OR REPLACE VIEW {} AS\n{}", view,
                       TrimSpace(ReadString(assertion.fields(), "query"))));
  const auto counted = Query(jobs, "SELECT COUNT(*) FROM " + view);
  const auto count = counted->rows() == 0 ? 0 : counted->batch(0)->At(0, 0).As<int64_t>();
  if (count == 0) return {};
  const auto rows =
      Query(jobs, fmt::format("SELECT * FROM {} LIMIT {}", view, limits::kMaxShownRows));
  const Row columns = NamesOf(rows->schema());
  return {State::kFailed,
          fmt::format("The assertion fails for {}", Rows(count)),
          {columns, TextsOf(*rows, columns, PrintableText)}};
}

Outcome RunUnitTest(const JobRunner& jobs, const Action& test) {
  const std::string sql = ReadString(test.fields(), "testQuery");
  const auto actual = Query(jobs, sql);
  const auto expected = Query(jobs, ReadString(test.fields(), "expectedOutputQuery"));
  if (actual->rows() == 0 && expected->rows() == 0) return {};
  const Row columns = NamesOf(actual->schema());
  if (!HaveSameNames(actual->schema(), expected->schema())) {
    return {State::kFailed,
            fmt::format("The columns are {}, but the test expects {}", fmt::join(columns, ", "),
                        fmt::join(NamesOf(expected->schema()), ", "))};
  }
  return Compare(columns, TextsOf(*actual, columns, ComparableText),
                 TextsOf(*expected, columns, ComparableText), IsOrdered(sql));
}

}  // namespace dremlin::pipeline

// A query gives the same rows with each optional rewrite off.
#include <gtest/gtest.h>

#include <random>
#include <regex>

#include "engine/duckdb/test_engine.h"
#include "sql/analysis/analyze.h"
#include "sql/syntax/parser.h"

namespace dremlin::engine {
namespace {

using sql::Optimizations;

class NoTables final : public sql::Environment {
 public:
  explicit NoTables(Optimizations optimizations) : optimizations_(optimizations) {}

  sql::FoundTable FindTable(const sql::TableRequest& request) const override {
    throw error::NotFound("Table", request.path.back());
  }
  sql::FoundRoutine FindRoutine(const std::vector<std::string>& /*path*/) const override {
    return {};
  }
  std::optional<Value> FindParameter(std::string_view /*name*/, size_t /*index*/) const override {
    return {};
  }
  std::optional<Value> FindVariable(std::string_view /*name*/) const override { return {}; }
  std::optional<Value> FindSystemVariable(std::string_view /*name*/) const override { return {}; }
  std::string ReadCode(const std::string& uri) const override { throw error::NotFound("URI", uri); }
  sql::SessionSettings Settings() const override { return {.optimizations = optimizations_}; }
  Value Evaluate(const sql::plan::Query& /*query*/) const override {
    throw error::Internal("not folded");
  }

 private:
  Optimizations optimizations_;
};

// Queries over rows that each hold an array of keys and values.
class QueryGenerator {
 public:
  std::string Query() {
    std::vector<std::string> rows;
    for (int id = 0; id < 6; ++id) {
      rows.push_back(fmt::format("SELECT {} AS id, {} AS n, {} AS a", id, Number(), Array()));
    }
    return fmt::format(
        "WITH t AS ({}), u AS (SELECT *, n + id AS m FROM t) {}", fmt::join(rows, " UNION ALL "),
        Choose(
            {fmt::format("SELECT id, {}, {} FROM u", Subquery(), Subquery()),
             fmt::format("SELECT id, k, o FROM u LEFT JOIN u.a WITH OFFSET o ON {}", Condition()),
             fmt::format("SELECT id, {} FROM u WHERE id IN (SELECT n FROM t)", Subquery()),
             fmt::format("SELECT id, ARRAY_AGG({} ORDER BY {}, o LIMIT {}) FROM u, u.a WITH OFFSET "
                         "o GROUP BY id",
                         Scalar(), Choose({"v", "v DESC", "k DESC, v", "v / 2"}),
                         Choose({"1", "1", "2"}))}));
  }

  // With @ after the row number.
  std::string FirstRowsQuery() {
    const std::string numbered = fmt::format(
        "SELECT *, ROW_NUMBER() OVER (PARTITION BY {} ORDER BY {}, o) @ AS r FROM (SELECT k, v, "
        "o, v / 2 AS f FROM UNNEST({}) WITH OFFSET o)",
        Choose({"k", "v", "v, k", "v > 1", "k, k", "MOD(o, 2)"}),
        Choose({"v", "v DESC", "k NULLS LAST", "NULLIF(v, 1) DESC", "f DESC", "v"}),
        fmt::format("IFNULL({}, [STRUCT('z' AS k, 1 AS v)])", Array()));
    return fmt::format(
        fmt::runtime(Choose({"SELECT {} FROM ({}) WHERE {}",
                             "SELECT {} FROM (SELECT * FROM ({}) WHERE o > 0) WHERE {}",
                             "SELECT {} FROM (SELECT * FROM ({}) ORDER BY o LIMIT 2) WHERE {}",
                             "SELECT {0} FROM ({1}) WHERE {2} UNION ALL SELECT {0} FROM ({1})",
                             "WITH w AS (SELECT {} FROM ({}) WHERE {}) SELECT * FROM w, w AS x"})),
        Choose({"o", "k, v", "r, f, o", "1 AS one", "v + o AS s", "(SELECT v FROM UNNEST([o])) s"}),
        numbered, Choose({"r = 1", "1 = r AND v > 0", "r < 2", "r <= 1", "r = 1 OR o = 2"}));
  }

 private:
  std::string Choose(const std::vector<std::string>& options) {
    return options[random_() % options.size()];
  }
  std::string Number() { return Choose({"0", "1", "2", "3", "NULL"}); }

  std::string Array() {
    std::vector<std::string> elements(random_() % 5);
    for (std::string& element : elements) {
      element =
          fmt::format("({}, {})", Choose({"'x'", "'y'", "'a longer string'", "NULL"}), Number());
    }
    return random_() % 6 == 0
               ? "NULL"
               : fmt::format("ARRAY<STRUCT<k STRING, v INT64>>[{}]", fmt::join(elements, ", "));
  }

  std::string Scalar() {
    return Choose({"v", "v + n", "o", "v * 10 + o", "m", "IFNULL(v, LENGTH(k))", "v / 2"});
  }

  std::string Condition() {
    return Choose(
        {"TRUE", "k = 'x'", "v > n", "o > 0", "v IS NULL OR o = id", "k != 'y' AND v < 3"});
  }

  std::string Subquery() {
    const std::string from = "FROM UNNEST(a) WITH OFFSET o WHERE " + Condition();
    const std::string aggregate = Choose({"SUM", "MAX", "MIN", "COUNT", "AVG"});
    return Choose({fmt::format("EXISTS(SELECT 1 {})", from),
                   fmt::format("n IN (SELECT {} {})", Scalar(), from),
                   fmt::format("ARRAY(SELECT {} {})", Scalar(), from),
                   fmt::format("ARRAY(SELECT AS STRUCT k, {} {} ORDER BY o LIMIT 2 OFFSET 1)",
                               Scalar(), from),
                   fmt::format("(SELECT {} {} ORDER BY o LIMIT 1)", Scalar(), from),
                   fmt::format("ARRAY(SELECT {} {} ORDER BY {}, o LIMIT 3)", Scalar(), from,
                               Choose({"v DESC", "k NULLS LAST", "v / 2"})),
                   fmt::format("ARRAY(SELECT DISTINCT {} {})", Scalar(), from),
                   fmt::format("(SELECT ARRAY_AGG({} ORDER BY k DESC, o) {})", Scalar(), from),
                   fmt::format("(SELECT STRING_AGG(k ORDER BY v, o) {})", from),
                   fmt::format("(SELECT {} {} AND o = n)", Scalar(), from),
                   fmt::format("(SELECT {}({}) + COUNT(*) {})", aggregate, Scalar(), from),
                   fmt::format("(SELECT COUNT(DISTINCT v) + COUNTIF(v > 1) {})", from)});
  }

  std::mt19937 random_{7};  // NOLINT(bugprone-random-generator-seed): the test is seeded.
};

TEST(Rewrites, ChangeNoAnswer) {
  TestEngine engine;
  QueryGenerator generator;
  for (int i = 0; i < 150; ++i) {
    const std::string text = generator.Query();
    const auto rows = [&](Optimizations optimizations) {
      auto result =
          engine.Rows(sql::AnalyzeQuery(NoTables(optimizations), *sql::ParseQueryText(text)).plan);
      std::ranges::sort(result);
      return result;
    };
    SCOPED_TRACE(text);
    const std::vector<std::string> expected = rows({});
    for (const auto rewrite :
         {&Optimizations::inline_named_queries, &Optimizations::array_operations,
          &Optimizations::constant_unions, &Optimizations::prune_columns}) {
      Optimizations optimizations;
      optimizations.*rewrite = false;
      ASSERT_EQ(rows(optimizations), expected);
    }
  }
}

// Adding 0 hides the row number from PickFirstRows.
TEST(Rewrites, FirstRowsAreThoseOfTheWindow) {
  TestEngine engine;
  QueryGenerator generator;
  for (int i = 0; i < 100; ++i) {
    const std::string text = generator.FirstRowsQuery();
    const auto rows = [&](const char* addition) {
      const std::string query = std::regex_replace(text, std::regex("@"), addition);
      auto result = engine.Rows(sql::AnalyzeQuery(NoTables({}), *sql::ParseQueryText(query)).plan);
      std::ranges::sort(result);
      return result;
    };
    ASSERT_EQ(rows(""), rows("+ 0")) << text;
  }
}

}  // namespace
}  // namespace dremlin::engine

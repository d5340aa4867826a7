#include "sql/syntax/script_parser.h"

#include <gtest/gtest.h>

namespace dremlin::sql {
namespace {

constexpr std::string_view kScript = R"(
  DECLARE n, m NUMERIC(5, 2) DEFAULT 1;
  CREATE TABLE d.t (a ARRAY<STRUCT<b STRING(3) NOT NULL>> OPTIONS (description = 'x'),
    CONSTRAINT c FOREIGN KEY (a) REFERENCES d.u(a) NOT ENFORCED) PARTITION BY DATE(a) CLUSTER BY a;
  CREATE PROCEDURE d.p(OUT x INT64) BEGIN SET (x, y) = (1, 2); EXCEPTION WHEN ERROR THEN RAISE; END;
  outer_loop: FOR r IN (SELECT 1 AS x) DO
    CASE r.x WHEN 1 THEN REPEAT BREAK outer_loop; UNTIL TRUE END REPEAT; ELSE RETURN; END CASE;
  END FOR outer_loop;
  ALTER TABLE d.t ADD COLUMN IF NOT EXISTS z INT64, ALTER COLUMN z SET DEFAULT 3;
  LOAD DATA OVERWRITE d.t PARTITIONS (a = 1) FROM FILES (uris = ['u']) WITH PARTITION COLUMNS;
  EXECUTE IMMEDIATE 'SELECT ?' INTO n USING m AS p;
  GRANT `r` ON SCHEMA d TO 'user:a')";

TEST(ScriptParser, KeepsTheTextAndPlaceOfSimpleStatements) {
  const ast::Statements script = ParseScript(kScript);
  ASSERT_EQ(script.size(), 8);
  EXPECT_EQ(script[6].text, "EXECUTE IMMEDIATE 'SELECT ?' INTO n USING m AS p");
  EXPECT_EQ(script[6].position.line, 11);
  EXPECT_EQ(script[6].position.column, 3);
}

TEST(ScriptParser, ParsesOrRefusesEveryDamagedScript) {
  size_t refused = 0;
  const auto parse = [&](const std::string& text) {
    try {
      ParseScript(text);
    } catch (const Error& error) {
      EXPECT_EQ(error.reason(), Reason::kInvalidQuery) << text;
      ++refused;
    }
  };
  for (const Token& token : Tokenize(kScript)) {
    const std::string before(kScript.begin(), token.text.begin());
    parse(before);
    parse(before + std::string(token.text.end(), kScript.end()));
  }
  EXPECT_GT(refused, Tokenize(kScript).size());
}

}  // namespace
}  // namespace dremlin::sql

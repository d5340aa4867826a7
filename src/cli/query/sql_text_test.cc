#include "cli/query/sql_text.h"

#include <gtest/gtest.h>

namespace dremlin::cli {
namespace {

TEST(SqlText, TheCaretCountsColumnsAsATerminalDoes) {
  EXPECT_EQ(WithCaret("No x at [2:7]", "SELECT\r\n'日本',\tx\r\n", "q.sql"),
            "No x at [2:7]\n"
            "  q.sql:2 | '日本', x\n"
            "          |         ^");
}

TEST(SqlText, ALongLineIsCutAroundTheCaret) {
  const std::string text =
      WithCaret("at [1:501]", std::string(500, 'a') + std::string(500, 'b'), "");
  EXPECT_EQ(text, "at [1:501]\n  1 | …" + std::string(70, 'a') + std::string(70, 'b') +
                      "…\n    | " + std::string(71, ' ') + "^");
}

TEST(SqlText, APositionOutsideTheTextGetsNoCaret) {
  EXPECT_EQ(WithCaret("Bad at [9:1]", "SELECT 1", ""), "Bad at [9:1]");
  EXPECT_EQ(WithCaret("Bad", "SELECT 1", "q.sql"), "q.sql: Bad");
}

TEST(SqlText, OnlyASemicolonOutsideQuotesAndCommentsEndsAStatement) {
  for (const char* sql :
       {"SELECT 1;", "SELECT 1 ; -- done\n", R"(SELECT '\'';)", "SELECT 'open;\n"}) {
    EXPECT_TRUE(EndsWithSemicolon(sql)) << sql;
  }
  for (const char* sql :
       {"SELECT 1", "SELECT 1 -- no;", "SELECT '''a;\n", "SELECT 1; /* ;", "; ';'"}) {
    EXPECT_FALSE(EndsWithSemicolon(sql)) << sql;
  }
}

}  // namespace
}  // namespace dremlin::cli

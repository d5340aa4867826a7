// Legacy SQL's SELECT and FROM.
#include "base/ascii.h"
#include "sql/legacy/parser.h"
#include "types/number_text.h"

namespace dremlin::sql::legacy {
namespace {

using ast::JoinKind;

Name ParseAlias(TokenCursor& tokens) {
  return tokens.Accept("AS") || tokens.AtIdentifier() ? ParseName(tokens) : Name{};
}

// Without brackets it may still have a project and a partition: project:dataset.table$20260131.
Name ParseTableName(TokenCursor& tokens) {
  Name name = ParseName(tokens);
  if (tokens.Accept(":")) name.name += ':' + ParseName(tokens).name;
  if (tokens.Accept("$")) name.name += fmt::format("${}", tokens.Take().text);
  return name;
}

From ParseFromList(TokenCursor& tokens);
From ParseFromItem(TokenCursor& tokens);

From ParseSubquery(TokenCursor& tokens) {
  return {tokens.position(), std::make_shared<const Select>(ParseSelect(tokens))};
}

TableCall ParseTableCall(TokenCursor& tokens) {
  TableCall call{tokens.ExpectIdentifier()};
  tokens.Expect("(");
  call.input = std::make_shared<const From>(tokens.At("SELECT") ? ParseSubquery(tokens)
                                                                : ParseFromItem(tokens));
  if (tokens.Accept(",")) call.arguments = tokens.List(ParseExpr);
  tokens.Expect(")");
  return call;
}

From ParseFromItem(TokenCursor& tokens) {
  const TokenCursor::Nesting nesting(tokens);
  From from{tokens.position()};
  if (tokens.At("(")) {
    from = tokens.Parenthesized(tokens.At("SELECT", 1) ? ParseSubquery : ParseFromList);
  } else if (tokens.At("(", 1)) {
    from.node = ParseTableCall(tokens);
  } else {
    from.node = ParseTableName(tokens);
  }
  if (Name alias = ParseAlias(tokens)) from.alias = std::move(alias);
  return from;
}

std::optional<JoinKind> ParseJoinKind(TokenCursor& tokens) {
  for (const auto& [word, kind] : {std::pair{"LEFT", JoinKind::kLeft},
                                   {"RIGHT", JoinKind::kRight},
                                   {"FULL", JoinKind::kFull}}) {
    if (!tokens.Accept(word)) continue;
    tokens.Accept("OUTER");
    return kind;
  }
  if (tokens.Accept("CROSS")) return JoinKind::kCross;
  if (tokens.Accept("INNER") || tokens.At("JOIN")) return JoinKind::kInner;
  return std::nullopt;
}

// A comma binds tighter than JOIN.
From ParseUnion(TokenCursor& tokens) {
  std::vector<From> tables = tokens.List(ParseFromItem);
  if (tables.size() == 1) return std::move(tables[0]);
  return {tables[0].position, Union{std::move(tables)}};
}

From ParseFromList(TokenCursor& tokens) {
  From from = ParseUnion(tokens);
  TokenCursor::Nesting nesting(tokens);
  for (; const std::optional<JoinKind> kind = ParseJoinKind(tokens); nesting.Deepen()) {
    const Position position = tokens.position();
    tokens.Expect("JOIN");
    if (tokens.Accept("EACH") && kind == JoinKind::kCross) {
      throw error::At(position, "CROSS JOIN cannot be used with EACH");
    }
    Join join{*kind};
    join.sides.push_back(std::move(from));
    join.sides.push_back(ParseUnion(tokens));
    if (kind != JoinKind::kCross) {
      tokens.Expect("ON");
      join.on = ParseExpr(tokens);
    }
    from = {position, std::move(join)};
  }
  return from;
}

bool AtPrefixedStar(const TokenCursor& tokens) {
  size_t ahead = 0;
  while (tokens.AtIdentifier(ahead) && tokens.At(".", ahead + 1)) ahead += 2;
  return ahead > 0 && tokens.At("*", ahead);
}

SelectItem ParseItem(TokenCursor& tokens) {
  SelectItem item{tokens.position()};
  if (AtPrefixedStar(tokens)) {
    item.star_prefix = ParseName(tokens);
    tokens.Expect(". *");
  } else if (!tokens.Accept("*")) {
    item.expr = ParseExpr(tokens);
    item.alias = ParseAlias(tokens);
  }
  return item;
}

// The list may end in a comma.
std::vector<SelectItem> ParseItems(TokenCursor& tokens) {
  std::vector<SelectItem> items;
  do {
    items.push_back(ParseItem(tokens));
  } while (tokens.Accept(",") && !tokens.At("FROM") && !tokens.At(")") && !tokens.At(";") &&
           !tokens.AtEnd());
  return items;
}

void ParseGroupBy(TokenCursor& tokens, Select& select) {
  tokens.Accept("EACH");
  tokens.Expect("BY");
  select.rolls_up = tokens.At("(", 1) && tokens.Accept("ROLLUP");
  select.group_by = select.rolls_up ? tokens.ParenthesizedList(ParseExpr) : tokens.List(ParseExpr);
}

int64_t ParseCount(TokenCursor& tokens) {
  const Checked<int64_t> count = ParseInt64(tokens.Peek().text);
  if (tokens.Peek().kind != TokenKind::kInteger || !count) throw tokens.Expected("integer literal");
  tokens.Take();
  return *count;
}

Statement ParseWholeText(std::string_view text) {
  TokenCursor tokens(text, Dialect::kLegacy);
  Statement statement{tokens.At("(") ? tokens.Parenthesized(ParseSelect) : ParseSelect(tokens)};
  statement.ignores_case = tokens.Accept("IGNORE CASE");
  tokens.Accept(";");
  tokens.ExpectEnd();
  return statement;
}

}  // namespace

Select ParseSelect(TokenCursor& tokens) {
  const TokenCursor::Nesting nesting(tokens);
  Select select{tokens.position()};
  tokens.Expect("SELECT");
  select.items = ParseItems(tokens);
  if (tokens.Accept("FROM")) select.from = ParseFromList(tokens);
  if (tokens.Accept("OMIT")) {
    tokens.Expect("RECORD IF");
    select.omit_record_if = ParseExpr(tokens);
  }
  if (tokens.Accept("WHERE")) select.where = ParseExpr(tokens);
  if (tokens.Accept("GROUP")) ParseGroupBy(tokens, select);
  if (tokens.Accept("HAVING")) select.having = ParseExpr(tokens);
  if (tokens.Accept("ORDER BY")) select.order_by = tokens.List(ParseOrder);
  if (tokens.Accept("LIMIT")) select.limit = ParseCount(tokens);
  return select;
}

Statement ParseStatement(std::string_view text, std::vector<CodeResource> resources) {
  try {
    Statement statement = ParseWholeText(text);
    statement.resources = std::move(resources);
    return statement;
  } catch (const Error& error) {
    // Legacy SQL is the default, so many who meet this did not mean to write it.
    if (error.reason() != Reason::kInvalidQuery) throw;
    throw error::InvalidQuery(
        "{}. The query was read as legacy SQL; for GoogleSQL, set useLegacySql to false or start "
        "with #standardSQL",
        error.message());
  }
}

}  // namespace dremlin::sql::legacy

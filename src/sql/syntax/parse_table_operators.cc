// TABLESAMPLE, PIVOT, UNPIVOT and MATCH_RECOGNIZE.
#include "sql/syntax/parser.h"

namespace dremlin::sql {
namespace {

using ast::RowPattern;

ast::Identifier ParseResultAlias(TokenCursor& tokens) {
  return AtTableOperator(tokens) ? ast::Identifier{} : ParseOptionalAlias(tokens);
}

ast::Sample ParseSample(TokenCursor& tokens) {
  tokens.Expect("SYSTEM (");
  ast::Sample sample{ParseExpression(tokens)};
  tokens.Expect("PERCENT )");
  return sample;
}

ast::Pivot ParsePivot(TokenCursor& tokens) {
  tokens.Expect("(");
  ast::Pivot pivot{tokens.List(ParseAliasedExpression)};
  tokens.Expect("FOR");
  pivot.key = ParseOperand(tokens);
  tokens.Expect("IN");
  pivot.values = tokens.ParenthesizedList(ParseAliasedExpression);
  tokens.Expect(")");
  pivot.alias = ParseResultAlias(tokens);
  return pivot;
}

std::vector<ast::Identifier> ParseColumnOrColumns(TokenCursor& tokens) {
  if (tokens.At("(")) return tokens.ParenthesizedList(&TokenCursor::ExpectIdentifier);
  return {tokens.ExpectIdentifier()};
}

ast::Unpivot::Group ParseUnpivotGroup(TokenCursor& tokens) {
  ast::Unpivot::Group group{ParseColumnOrColumns(tokens)};
  const bool has_as = tokens.Accept("AS");
  const TokenKind kind = tokens.Peek().kind;
  if (kind == TokenKind::kString || kind == TokenKind::kInteger) {
    group.label = ParsePrimary(tokens);
  } else if (has_as) {
    throw tokens.Expected("integer literal or string literal");
  }
  return group;
}

ast::Unpivot ParseUnpivot(TokenCursor& tokens) {
  ast::Unpivot unpivot{!tokens.Accept("EXCLUDE NULLS") && tokens.Accept("INCLUDE NULLS")};
  tokens.Expect("(");
  unpivot.value_columns = ParseColumnOrColumns(tokens);
  tokens.Expect("FOR");
  unpivot.name_column = tokens.ExpectIdentifier();
  tokens.Expect("IN");
  unpivot.groups = tokens.ParenthesizedList(ParseUnpivotGroup);
  tokens.Expect(")");
  unpivot.alias = ParseResultAlias(tokens);
  return unpivot;
}

RowPattern ParseAlternatives(TokenCursor& tokens);

RowPattern ParseRepetition(TokenCursor& tokens, RowPattern repeated) {
  const auto number = [&](const char* text) {
    return ast::MakeExpr(tokens.position(), ast::Literal{ast::Literal::kInteger, text});
  };
  RowPattern pattern{RowPattern::kRepetition, {}, {std::move(repeated)}, number("0")};
  if (tokens.Accept("+")) {
    pattern.at_least = number("1");
  } else if (tokens.Accept("?")) {
    pattern.at_most = number("1");
  } else if (tokens.Accept("{")) {
    if (!tokens.At(",")) pattern.at_least = ParsePrimary(tokens);
    if (!tokens.Accept(",")) {
      pattern.at_most = pattern.at_least;
    } else if (!tokens.At("}")) {
      pattern.at_most = ParsePrimary(tokens);
    }
    tokens.Expect("}");
  } else if (!tokens.Accept("*")) {
    return std::move(pattern.parts[0]);
  }
  pattern.reluctant = tokens.Accept("?");
  return pattern;
}

RowPattern ParseSequence(TokenCursor& tokens) {
  RowPattern sequence;
  for (;;) {
    if (tokens.Accept("^")) {
      sequence.parts.push_back({RowPattern::kStart});
    } else if (tokens.Accept("$")) {
      sequence.parts.push_back({RowPattern::kEnd});
    } else if (tokens.At("(")) {
      sequence.parts.push_back(ParseRepetition(tokens, tokens.Parenthesized(ParseAlternatives)));
    } else if (tokens.AtIdentifier()) {
      sequence.parts.push_back(
          ParseRepetition(tokens, {RowPattern::kSymbol, tokens.ExpectIdentifier()}));
    } else {
      return sequence;
    }
  }
}

RowPattern ParseAlternatives(TokenCursor& tokens) {
  const TokenCursor::Nesting nesting(tokens);
  RowPattern pattern{RowPattern::kAlternatives, {}, {ParseSequence(tokens)}};
  while (tokens.At("|") || tokens.At("||")) {
    if (tokens.Take().text == "||") pattern.parts.emplace_back();
    pattern.parts.push_back(ParseSequence(tokens));
  }
  return pattern;
}

auto NameThenExpression(std::string_view between) {
  return [between](TokenCursor& tokens) {
    ast::Identifier name = tokens.ExpectIdentifier();
    tokens.Expect(between);
    return ast::AliasedExpr{ParseExpression(tokens), std::move(name)};
  };
}

ast::MatchRecognize ParseMatchRecognize(TokenCursor& tokens) {
  ast::MatchRecognize match;
  tokens.Expect("(");
  if (tokens.Accept("PARTITION BY")) match.partition_by = tokens.List(ParseExpression);
  tokens.Expect("ORDER BY");
  match.order_by = tokens.List(ParseOrderItem);
  tokens.Expect("MEASURES");
  match.measures = tokens.List([](TokenCursor& cursor) {
    ast::ExprPtr value = ParseExpression(cursor);
    cursor.Accept("AS");
    return ast::AliasedExpr{value, cursor.ExpectIdentifier()};
  });
  tokens.Accept("ONE ROW PER MATCH");
  if (tokens.Accept("AFTER MATCH SKIP")) {
    match.overlapping = tokens.Accept("TO NEXT ROW");
    if (!match.overlapping) tokens.Expect("PAST LAST ROW");
  }
  tokens.Expect("PATTERN");
  match.pattern = tokens.Parenthesized(ParseAlternatives);
  tokens.Expect("DEFINE");
  match.definitions = tokens.List(NameThenExpression("AS"));
  if (tokens.Accept("OPTIONS") && !tokens.Accept("( )")) {
    match.options = tokens.ParenthesizedList(NameThenExpression("="));
  }
  tokens.Expect(")");
  match.alias = ParseResultAlias(tokens);
  return match;
}

}  // namespace

bool AtTableOperator(const TokenCursor& tokens) {
  return tokens.At("TABLESAMPLE") || tokens.At("PIVOT (") || tokens.At("UNPIVOT (") ||
         tokens.At("UNPIVOT INCLUDE") || tokens.At("UNPIVOT EXCLUDE") ||
         tokens.At("MATCH_RECOGNIZE (");
}

ast::TableOperator ParseTableOperator(TokenCursor& tokens) {
  const Position position = tokens.position();
  if (tokens.Accept("TABLESAMPLE")) return {position, ParseSample(tokens)};
  if (tokens.Accept("PIVOT")) return {position, ParsePivot(tokens)};
  if (tokens.Accept("UNPIVOT")) return {position, ParseUnpivot(tokens)};
  tokens.Expect("MATCH_RECOGNIZE");
  return {position, ParseMatchRecognize(tokens)};
}

}  // namespace dremlin::sql

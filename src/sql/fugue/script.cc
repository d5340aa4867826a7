#include "sql/fugue/script.h"

#include "sql/fugue/embedded_query.h"
#include "sql/fugue/frames.h"
#include "sql/syntax/parser.h"
#include "types/number_text.h"

namespace dremlin::sql::fugue {
namespace {

constexpr size_t kMaxStatements = 200;

ast::ExprPtr ParseColumn(TokenCursor& tokens) {
  const Position position = tokens.position();
  return MakeExpr(position, ast::Path{{tokens.ExpectIdentifier()}});
}

ast::OrderItem ParseSortKey(TokenCursor& tokens) {
  ast::OrderItem key{ParseColumn(tokens)};
  key.descending = !tokens.Accept("ASC") && tokens.Accept("DESC");
  return key;
}

ast::ExprPtr ParseRowCount(TokenCursor& tokens) {
  if (tokens.Peek().kind != TokenKind::kInteger) throw tokens.Expected("a number of rows");
  ast::ExprPtr count = ParsePrimary(tokens);
  if (!tokens.Accept("ROW")) tokens.Expect("ROWS");
  return count;
}

ast::ExprPtr ParsePercent(TokenCursor& tokens) {
  const Checked<double> percent = ParseFloat64(tokens.Peek().text);
  if (!percent || !(*percent >= 0 && *percent <= 100)) {
    throw tokens.Expected("a percentage from 0 to 100");
  }
  ast::ExprPtr literal = ParsePrimary(tokens);
  tokens.Expect("PERCENT");
  return literal;
}

void ParsePlotParameter(TokenCursor& tokens, Plot& plot) {
  const auto name_or_string = [&]() -> ast::Identifier {
    const Position position = tokens.position();
    if (tokens.Peek().kind == TokenKind::kString) return {tokens.Take().value, position};
    return tokens.ExpectIdentifier();
  };
  const auto [name, position] = name_or_string();
  if (!tokens.Accept(":")) tokens.Expect("=");
  if (name == "x") {
    plot.x = name_or_string();
  } else if (name == "y" && plot.kind != Plot::kHistogram) {
    plot.y = name_or_string();
  } else if (name == "hue") {
    plot.hue = name_or_string();
  } else if (name == "bins" && plot.kind == Plot::kHistogram) {
    if (tokens.Peek().kind != TokenKind::kInteger) throw tokens.Expected("a number of bins");
    plot.bins = ParseInt64(tokens.Take().text).OrThrow();
  } else {
    throw NeedsRealFugue(position, fmt::format("{}'s parameter {}", Plot::kNames[plot.kind], name));
  }
}

Plot ParsePlot(TokenCursor& tokens) {
  Plot plot{.position = tokens.position()};
  std::string extension = ParsePath(tokens).ToString();
  if (tokens.Accept(":")) extension += ':' + ParsePath(tokens).ToString();
  const auto* name = std::ranges::find_if(
      Plot::kNames, [&](auto known) { return extension == fmt::format("sns:{}", known); });
  if (name == Plot::kNames.end()) throw NeedsRealFugue(plot.position, "the extension " + extension);
  plot.kind = static_cast<Plot::Kind>(name - Plot::kNames.begin());

  const bool has_keyword = tokens.Accept("PARAMS");
  const std::string_view closer = tokens.Accept("(") ? ")" : (tokens.Accept("{") ? "}" : "");
  if (has_keyword || !closer.empty()) {
    do {
      ParsePlotParameter(tokens, plot);
    } while (tokens.Accept(","));
  }
  if (!closer.empty()) tokens.Expect(closer);
  if (!plot.x || (!plot.y && plot.kind != Plot::kHistogram)) {
    throw error::At(plot.position, "{} needs the parameter {}", extension, plot.x ? "y" : "x");
  }
  return plot;
}

class ScriptParser {
 public:
  explicit ScriptParser(std::string_view text) : tokens_(text) {}

  Script Run() {
    for (size_t count = 0; count == 0 || !tokens_.AtEnd(); ++count) {
      if (count == kMaxStatements) {
        throw error::At(tokens_.position(), "A FugueSQL script may have at most {} statements",
                        kMaxStatements);
      }
      const size_t start = tokens_.Mark();
      if (!AtAssignment() && (tokens_.At("PRINT") || tokens_.At("OUTPUT"))) {
        Output output = tokens_.At("PRINT") ? ParsePrint() : ParseOutput();
        output.steps_before = script_.steps.size();
        output.text = tokens_.TextSince(start);
        script_.outputs.push_back(std::move(output));
      } else {
        Step step = ParseStep();
        step.text = tokens_.TextSince(start);
        script_.steps.push_back(std::move(step));
      }
      tokens_.Accept(";");
    }
    return std::move(script_);
  }

 private:
  bool AtAssignment() const { return tokens_.AtIdentifier() && tokens_.At("=", 1); }
  // A frame may have the name of a word that could also go on with the statement before it.
  bool AcceptClause(std::string_view words) { return !AtAssignment() && tokens_.Accept(words); }

  void Refuse(std::string_view statement, std::initializer_list<std::string_view> clauses) const {
    for (const std::string_view clause : clauses) {
      if (!tokens_.At(clause) || AtAssignment()) continue;
      throw NeedsRealFugue(tokens_.position(), fmt::format("{} with {}", statement, clause));
    }
  }

  Step ParseStep() {
    Step step;
    if (AtAssignment()) {
      step.name = tokens_.ExpectIdentifier();
      tokens_.Take();
    }
    step.is_random = tokens_.At("SAMPLE");
    step.query = ParseOperation();
    if (AcceptClause("YIELD")) step.yielded_as = ParseYield(step.name);
    return step;
  }

  ast::QueryPtr ParseOperation() {
    if (tokens_.At("TAKE")) return ParseTake();
    if (tokens_.At("SAMPLE")) return ParseSample();
    if (tokens_.At("SELECT") || tokens_.At("WITH") || tokens_.At("(")) {
      return Completed(ParseEmbeddedQuery(tokens_));
    }
    const bool is_misplaced = tokens_.At("YIELD") || tokens_.At("PRINT") || tokens_.At("OUTPUT");
    if (AtVerb(tokens_) && !is_misplaced) {
      throw NeedsRealFugue(tokens_.position(), tokens_.Peek().value);
    }
    throw tokens_.Unexpected();
  }

  ast::QueryPtr Completed(const ast::QueryPtr& query) const {
    return script_.steps.empty() ? query : WithDefaultFrom(*query, LastFrame(query->position));
  }

  ast::FromPtr LastFrame(Position position) const {
    if (script_.steps.empty()) {
      throw error::At(position,
                      "No earlier statement made a data frame, so this one must name one");
    }
    return Table({{{StepName(script_.steps.size() - 1), position}}});
  }

  ast::FromPtr ParseFrame() {
    const Position position = tokens_.position();
    if (!tokens_.At("(")) return Table(ParseResourcePath(tokens_));
    return std::make_shared<const ast::From>(
        ast::From{position, Completed(tokens_.Parenthesized(ParseQuery))});
  }

  ast::FromPtr ParseOptionalFrom(Position statement) {
    return tokens_.Accept("FROM") ? ParseFrame() : LastFrame(statement);
  }

  ast::QueryPtr ParseTake() {
    const Position position = tokens_.Take().position;
    const ast::ExprPtr count = ParseRowCount(tokens_);
    const ast::FromPtr frame = ParseOptionalFrom(position);
    Refuse("TAKE", {"HASH", "RAND", "EVEN"});
    std::vector<ast::ExprPtr> partition_by;
    if (AcceptClause("PREPARTITION")) {
      tokens_.Expect("BY");
      partition_by = tokens_.List(ParseColumn);
    }
    std::vector<ast::OrderItem> order_by;
    if (AcceptClause("PRESORT")) order_by = tokens_.List(ParseSortKey);
    // Unlike in GoogleSQL, NULL is last in both directions unless the statement says otherwise.
    bool nulls_first = false;
    if (tokens_.Accept("NULLS") || tokens_.Accept("NULL")) {
      nulls_first = tokens_.Accept("FIRST");
      if (!nulls_first) tokens_.Expect("LAST");
    }
    for (ast::OrderItem& key : order_by) key.nulls_first = nulls_first;
    return Take(frame, count, std::move(partition_by), std::move(order_by));
  }

  ast::QueryPtr ParseSample() {
    const Position position = tokens_.Take().position;
    Refuse("SAMPLE", {"REPLACE"});
    const bool is_count = tokens_.At("ROWS", 1) || tokens_.At("ROW", 1);
    if (!is_count) tokens_.Accept("APPROX");
    const ast::ExprPtr size = is_count ? ParseRowCount(tokens_) : ParsePercent(tokens_);
    Refuse("SAMPLE", {"SEED"});
    const ast::FromPtr frame = ParseOptionalFrom(position);
    return is_count ? SampleRows(frame, size) : SamplePercent(frame, size);
  }

  ast::Identifier ParseYield(const ast::Identifier& assigned) {
    tokens_.Accept("LOCAL");
    Refuse("YIELD", {"FILE"});
    if (!tokens_.Accept("TABLE")) tokens_.Expect("DATAFRAME");
    if (tokens_.Accept("AS")) return tokens_.ExpectIdentifier();
    if (!assigned) throw tokens_.Expected("keyword AS and a name for the data frame");
    return assigned;
  }

  Output ParsePrint() {
    const Position position = tokens_.Take().position;
    const ast::ExprPtr count = tokens_.Peek().kind == TokenKind::kInteger
                                   ? ParseRowCount(tokens_)
                                   : MakeExpr(position, ast::Literal{ast::Literal::kInteger, "10"});
    const ast::FromPtr frame = ParseOptionalFrom(position);
    if (tokens_.At(",")) throw NeedsRealFugue(tokens_.position(), "PRINT of several data frames");
    Output output{.query = Take(frame, count)};
    if (AcceptClause("ROWCOUNT")) output.row_count = CountOf(frame);
    if (AcceptClause("TITLE")) output.title = tokens_.ExpectString();
    return output;
  }

  Output ParseOutput() {
    const Position position = tokens_.Take().position;
    const bool names_frame = !tokens_.At("USING") && !tokens_.At("PREPARTITION");
    const ast::FromPtr frame = names_frame ? ParseFrame() : LastFrame(position);
    Refuse("OUTPUT", {"PREPARTITION"});
    tokens_.Expect("USING");
    return {.query = AllOf(frame), .plot = ParsePlot(tokens_)};
  }

  TokenCursor tokens_;
  Script script_;
};

}  // namespace

Script ParseScript(std::string_view text) { return ScriptParser(text).Run(); }

Error NeedsRealFugue(Position position, std::string_view feature) {
  return error::At(position,
                   "Dremlin's FugueSQL does not support {}; the real Fugue (fugue-warehouses) "
                   "does, and runs under `dremlin exec`. The cause is",
                   feature);
}

}  // namespace dremlin::sql::fugue

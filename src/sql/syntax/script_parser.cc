#include "sql/syntax/script_parser.h"

#include "base/ascii.h"
#include "base/limits.h"
#include "sql/syntax/ddl_parser.h"

namespace dremlin::sql {
namespace {

using ast::Identifier;
using ast::Jump;
using ast::Statements;
using ast::TransactionControl;
using Node = decltype(ast::Statement::node);

std::vector<Identifier> ParseNames(TokenCursor& tokens) {
  return tokens.List(&TokenCursor::ExpectIdentifier);
}

Node ParseSet(TokenCursor& tokens) {
  if (tokens.Accept("@@")) {
    ast::Path name = ParsePath(tokens);
    tokens.Expect("=");
    return ast::SetSystemVariable{std::move(name), ParseWrittenExpression(tokens)};
  }
  if (tokens.At("@")) throw error::At(tokens.position(), "Query parameters cannot be assigned");
  ast::SetVariables set{.is_tuple = tokens.At("(")};
  set.names =
      set.is_tuple ? tokens.Parenthesized(ParseNames) : std::vector{tokens.ExpectIdentifier()};
  tokens.Expect("=");
  set.value = ParseWrittenExpression(tokens);
  return set;
}

ast::Assert ParseAssert(TokenCursor& tokens) {
  ast::Assert assertion{ParseWrittenExpression(tokens)};
  if (tokens.Accept("AS")) assertion.description = tokens.ExpectString();
  return assertion;
}

ast::CallProcedure ParseCallProcedure(TokenCursor& tokens) {
  ast::CallProcedure call{ParseResourcePath(tokens)};
  if (!tokens.Accept("( )")) call.arguments = tokens.ParenthesizedList(ParseWrittenExpression);
  return call;
}

ast::ExecuteImmediate ParseExecuteImmediate(TokenCursor& tokens) {
  tokens.Expect("IMMEDIATE");
  ast::ExecuteImmediate execute{ParseWrittenExpression(tokens)};
  if (tokens.Accept("INTO")) execute.into = ParseNames(tokens);
  if (tokens.Accept("USING")) {
    execute.parameters = tokens.List([](TokenCursor& cursor) {
      return ast::ExecuteImmediate::Parameter{ParseWrittenExpression(cursor),
                                              ParseOptionalAlias(cursor)};
    });
  }
  return execute;
}

std::optional<TransactionControl> ParseOptionalTransactionControl(TokenCursor& tokens) {
  std::optional<TransactionControl> control;
  if (tokens.At("BEGIN TRANSACTION") || tokens.At("BEGIN ;") ||
      (tokens.At("BEGIN") && tokens.Peek(1).kind == TokenKind::kEnd)) {
    control = TransactionControl::kBegin;
  } else if (tokens.At("COMMIT")) {
    control = TransactionControl::kCommit;
  } else if (tokens.At("ROLLBACK")) {
    control = TransactionControl::kRollback;
  } else {
    return std::nullopt;
  }
  tokens.Take();
  tokens.Accept("TRANSACTION");
  return control;
}

class ScriptParser {
 public:
  ScriptParser(TokenCursor& tokens, const std::vector<Identifier>& parameters) : tokens_(tokens) {
    for (const Identifier& parameter : parameters) AddVariable(parameter);
  }

  // Up to a word that ends the enclosing statement. Only the last statement of a script may lack
  // its semicolon.
  Statements ParseStatements(bool may_declare) {
    const size_t outer_variables = variable_names_.size();
    Statements statements;
    while (!AtEndOfList()) {
      if (!tokens_.At("DECLARE")) {
        may_declare = false;
      } else if (!may_declare) {
        throw error::At(tokens_.position(),
                        "Variable declarations are allowed only at the start of a block or script");
      }
      statements.push_back(ParseStatement());
      if (enclosing_.empty() && !tokens_.At(";")) tokens_.ExpectEnd();
      if (!tokens_.AtEnd()) tokens_.Expect(";");
    }
    RemoveVariablesFrom(outer_variables);
    return statements;
  }

  ast::Statement ParseStatement() {
    ast::Statement statement{.position = tokens_.position(), .depth = enclosing_.size()};
    if (AtCompound()) {
      statement.node = ParseCompound();
    } else {
      const size_t mark = tokens_.Mark();
      statement.node = ParseSimple();
      statement.text = tokens_.TextSince(mark);
    }
    return statement;
  }

 private:
  struct Enclosing {
    Identifier label;
    bool is_loop = false;
    bool is_in_handler = false;
  };

  bool AtEndOfList() const {
    if (tokens_.AtEnd()) return true;
    if (enclosing_.empty() || AtLabel()) return false;
    return std::ranges::any_of(std::array{"END", "ELSE", "ELSEIF", "WHEN", "UNTIL", "EXCEPTION"},
                               [&](const char* word) { return tokens_.At(word); });
  }

  bool AtLabel() const { return tokens_.AtIdentifier() && tokens_.At(":", 1); }

  bool AtLoop() const {
    return tokens_.At("LOOP") || tokens_.At("WHILE") || tokens_.At("REPEAT") || tokens_.At("FOR");
  }

  bool AtCompound() const {
    if (tokens_.At("BEGIN")) {
      return !tokens_.At("TRANSACTION", 1) && !tokens_.At(";", 1) &&
             tokens_.Peek(1).kind != TokenKind::kEnd;
    }
    return AtLabel() || AtLoop() || tokens_.At("IF") || tokens_.At("CASE");
  }

  Node ParseSimple() {
    if (AtQuery(tokens_) || tokens_.At("(")) return ParseQuery(tokens_);
    if (AtDml(tokens_)) return std::make_shared<const ast::Dml>(ParseDml(tokens_));
    if (AtDdl(tokens_)) return std::make_shared<const ast::Ddl>(ParseDdl(tokens_));
    if (const auto control = ParseOptionalTransactionControl(tokens_)) return *control;
    if (tokens_.Accept("DECLARE")) return ParseDeclare();
    if (tokens_.Accept("SET")) return ParseSet(tokens_);
    if (tokens_.Accept("ASSERT")) return ParseAssert(tokens_);
    if (tokens_.Accept("CALL")) return ParseCallProcedure(tokens_);
    if (tokens_.Accept("EXECUTE")) return ParseExecuteImmediate(tokens_);
    if (tokens_.Accept("RETURN")) return Jump{Jump::kReturn};
    if (tokens_.At("BREAK") || tokens_.At("LEAVE")) return ParseJump(Jump::kBreak);
    if (tokens_.At("CONTINUE") || tokens_.At("ITERATE")) return ParseJump(Jump::kContinue);
    if (tokens_.At("RAISE")) return ParseRaise();
    throw tokens_.Unexpected();
  }

  Node ParseCompound() {
    const TokenCursor::Nesting nesting(tokens_);
    if (enclosing_.size() >= limits::kMaxScriptNesting) {
      throw error::At(tokens_.position(),
                      "Script statement nesting level exceeds the maximum of {}",
                      limits::kMaxScriptNesting);
    }
    const Identifier label = ParseOptionalLabel();
    enclosing_.push_back({label, AtLoop()});
    Node node = ParseCompoundBody();
    enclosing_.pop_back();
    if (label && tokens_.AtIdentifier()) {
      const Identifier end = tokens_.ExpectIdentifier();
      if (!EqualsIgnoreCase(end.name, label.name)) {
        throw error::At(end.position, "Mismatched end label; expected {}, got {}", label.name,
                        end.name);
      }
    }
    return node;
  }

  Identifier ParseOptionalLabel() {
    if (!AtLabel()) return {};
    Identifier label = tokens_.ExpectIdentifier();
    tokens_.Expect(":");
    if (!AtLoop() && !tokens_.At("BEGIN")) throw tokens_.Unexpected();
    for (const Enclosing& outer : enclosing_) {
      if (EqualsIgnoreCase(outer.label.name, label.name)) {
        throw error::At(label.position, "Label {} already exists in an enclosing scope",
                        label.name);
      }
    }
    return label;
  }

  Node ParseCompoundBody() {
    const std::string& word = tokens_.Take().value;
    if (word == "BEGIN") return ParseBlock();
    Node node;
    if (word == "IF" || word == "CASE") {
      node = ParseConditional(word == "CASE");
    } else if (word == "FOR") {
      node = ParseForIn();
    } else {
      node = ParseLoop(word);
    }
    tokens_.Expect("END");
    tokens_.Expect(word);
    return node;
  }

  ast::Block ParseBlock() {
    ast::Block block{ParseStatements(true), tokens_.Accept("EXCEPTION")};
    if (block.has_handler) {
      tokens_.Expect("WHEN ERROR THEN");
      enclosing_.back().is_in_handler = true;
      block.handler = ParseStatements(false);
    }
    tokens_.Expect("END");
    return block;
  }

  ast::Conditional ParseConditional(bool is_case) {
    ast::Conditional conditional;
    if (is_case) {
      if (!tokens_.At("WHEN")) conditional.value = ParseWrittenExpression(tokens_);
      tokens_.Expect("WHEN");
    }
    do {
      ast::WrittenExpr condition = ParseWrittenExpression(tokens_);
      tokens_.Expect("THEN");
      conditional.branches.push_back({std::move(condition), ParseStatements(false)});
    } while (tokens_.Accept(is_case ? "WHEN" : "ELSEIF"));
    if (tokens_.Accept("ELSE")) conditional.otherwise = ParseStatements(false);
    return conditional;
  }

  ast::Loop ParseLoop(std::string_view word) {
    ast::Loop loop;
    if (word == "WHILE") {
      loop.while_condition = ParseWrittenExpression(tokens_);
      tokens_.Expect("DO");
    }
    loop.body = ParseStatements(false);
    if (word == "REPEAT") {
      tokens_.Expect("UNTIL");
      loop.until_condition = ParseWrittenExpression(tokens_);
    }
    return loop;
  }

  ast::ForIn ParseForIn() {
    ast::ForIn loop{tokens_.ExpectIdentifier()};
    tokens_.Expect("IN (");
    const size_t mark = tokens_.Mark();
    loop.query = ParseQuery(tokens_);
    loop.query_text = tokens_.TextSince(mark);
    tokens_.Expect(") DO");
    AddVariable(loop.variable);
    loop.body = ParseStatements(false);
    RemoveVariablesFrom(variable_names_.size() - 1);
    return loop;
  }

  ast::Declare ParseDeclare() {
    ast::Declare declare{ParseNames(tokens_)};
    if (!tokens_.At("DEFAULT")) declare.type = ParseType(tokens_);
    if (tokens_.Accept("DEFAULT")) declare.value = ParseWrittenExpression(tokens_);
    for (const Identifier& name : declare.names) AddVariable(name);
    return declare;
  }

  Jump ParseJump(Jump::Kind kind) {
    const Token& word = tokens_.Take();
    const Identifier label = tokens_.AtIdentifier() ? tokens_.ExpectIdentifier() : Identifier{};
    for (size_t depth = enclosing_.size(); depth-- > 0;) {
      const Enclosing& target = enclosing_[depth];
      if (label ? !EqualsIgnoreCase(target.label.name, label.name) : !target.is_loop) continue;
      if (kind == Jump::kContinue && !target.is_loop) {
        throw error::At(word.position, "{} with label must refer to a loop", word.value);
      }
      return {kind, depth};
    }
    if (label) throw error::At(label.position, "Label {} does not exist", label.name);
    throw error::At(word.position, "{} is only allowed inside of a loop body", word.value);
  }

  ast::Raise ParseRaise() {
    const Position position = tokens_.Take().position;
    if (tokens_.Accept("USING")) {
      tokens_.Expect("MESSAGE =");
      return {ParseWrittenExpression(tokens_)};
    }
    if (std::ranges::none_of(enclosing_, &Enclosing::is_in_handler)) {
      throw error::At(position,
                      "Cannot re-raise an existing exception outside of an exception handler");
    }
    return {};
  }

  // A variable may not hide one of an enclosing block.
  void AddVariable(const Identifier& name) {
    const auto [entry, is_new] = variables_.try_emplace(ToLower(name.name), name.position);
    if (!is_new) {
      throw error::At(name.position, "Variable '{}' redeclaration; previously declared at [{}:{}]",
                      name.name, entry->second.line, entry->second.column);
    }
    variable_names_.push_back(entry->first);
  }

  void RemoveVariablesFrom(size_t count) {
    for (; variable_names_.size() > count; variable_names_.pop_back()) {
      variables_.erase(variable_names_.back());
    }
  }

  TokenCursor& tokens_;
  std::vector<Enclosing> enclosing_;
  std::map<std::string, Position> variables_;
  std::vector<std::string> variable_names_;  // In order of declaration.
};

}  // namespace

Statements ParseScript(std::string_view text) {
  TokenCursor tokens(text);
  if (tokens.AtEnd()) throw tokens.Unexpected();
  return ScriptParser(tokens, {}).ParseStatements(true);
}

ast::Statement ParseProcedureBody(TokenCursor& tokens, const std::vector<Identifier>& parameters) {
  if (!tokens.At("BEGIN") || tokens.At("BEGIN TRANSACTION")) throw tokens.Expected("keyword BEGIN");
  return ScriptParser(tokens, parameters).ParseStatement();
}

ast::Statement ParseProcedureText(std::string_view text) {
  TokenCursor tokens(text);
  ast::Statement body = ParseProcedureBody(tokens, {});
  tokens.Accept(";");
  tokens.ExpectEnd();
  return body;
}

}  // namespace dremlin::sql

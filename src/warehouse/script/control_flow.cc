// Blocks, exception handlers, conditions and loops. A dry run checks each body once.
#include "warehouse/query/query.h"
#include "warehouse/script/interpreter.h"

namespace dremlin::warehouse::script {
namespace {

// Makes an error the one that @@error describes, for as long as it lives.
class Handling {
 public:
  Handling(State& state, const Failure& failure)
      : state_(state), outer_(state.SetHandledError(&failure)) {}
  Handling(const Handling&) = delete;
  Handling& operator=(const Handling&) = delete;
  ~Handling() { state_.SetHandledError(outer_); }

 private:
  State& state_;
  const Failure* outer_;
};

ast::ExprPtr IntegerLiteral(Position position, size_t number) {
  return ast::MakeExpr(position, ast::Literal{ast::Literal::kInteger, std::to_string(number)});
}

}  // namespace

Interpreter::Flow Interpreter::RunBlock(const ast::Block& block) {
  try {
    const Variables::Scope scope(state_.variables());
    return Execute(block.body);
  } catch (const Failure& failure) {
    if (!block.has_handler) throw;
    const Handling handling(state_, failure);
    return Execute(block.handler);
  }
}

Interpreter::Flow Interpreter::RunConditional(const ast::Conditional& conditional) {
  const size_t index = MatchingBranch(conditional);
  // Which branch would run may depend on rows that a dry run does not read.
  if (state_.job().dry_run) return ast::Jump{ast::Jump::kReturn};
  return Execute(index < conditional.branches.size() ? conditional.branches[index].body
                                                     : conditional.otherwise);
}

size_t Interpreter::MatchingBranch(const ast::Conditional& conditional) {
  const auto& branches = conditional.branches;
  if (!conditional.value) {
    return std::ranges::find_if(branches,
                                [&](const auto& branch) { return Holds(branch.condition); }) -
           branches.begin();
  }
  // A CASE expression that gives the number of the branch compares as the statement must.
  ast::WrittenExpr choice = conditional.value;
  const Position position = choice.expr->position;
  ast::Case numbers{.value = choice.expr, .otherwise = IntegerLiteral(position, branches.size())};
  for (const ast::Conditional::Branch& branch : branches) {
    numbers.whens.emplace_back(branch.condition.expr,
                               IntegerLiteral(position, numbers.whens.size()));
    choice.has_subquery = choice.has_subquery || branch.condition.has_subquery;
  }
  choice.expr = ast::MakeExpr(position, std::move(numbers));
  PointAt(position, conditional.value.text);
  const Value index = ValueOf(choice, kInt64);
  return index.is_null() ? branches.size() : index.As<int64_t>();
}

bool Interpreter::Iterate(const ast::Statements& body, size_t depth, Flow& flow) {
  flow = Execute(body);
  if (flow && flow->kind == ast::Jump::kContinue && flow->target_depth == depth) flow.reset();
  return !flow && !state_.job().dry_run;
}

Interpreter::Flow Interpreter::RunLoop(const ast::Loop& loop, size_t depth) {
  Flow flow;
  while (!loop.while_condition || Holds(loop.while_condition)) {
    if (!Iterate(loop.body, depth, flow)) break;
    if (loop.until_condition && Holds(loop.until_condition)) break;
  }
  return flow;
}

Interpreter::Flow Interpreter::RunForIn(const ast::ForIn& loop, size_t depth) {
  PointAt(loop.query->position, loop.query_text);
  const StatementResult result = RunChild([&](const Context& context) {
    const PreparedQuery query(context, *loop.query);
    return StatementResult{"SELECT", query.schema(), query.Run()};
  });
  const Type row_type = RowType(result.schema);
  Flow flow;
  const auto iterate_with = [&](Value row) {
    const Variables::Scope scope(state_.variables());
    state_.variables().Declare(loop.variable, {std::move(row)});
    return Iterate(loop.body, depth, flow);
  };
  if (state_.job().dry_run) {
    iterate_with(Value::Null(row_type));
  } else {
    result.rows->VisitRows(0, [&](const Batch& batch, size_t row) {
      return iterate_with(RowValue(row_type, batch.columns(), row));
    });
  }
  return flow;
}

void Interpreter::Raise(const ast::Raise& raise) {
  if (!raise.message) throw Failure(*state_.handled_error());
  const Value message = ValueOf(raise.message, kString);
  throw Failure::Raised(std::string(message.is_null() ? "" : message.As<std::string_view>()),
                        stack_);
}

}  // namespace dremlin::warehouse::script

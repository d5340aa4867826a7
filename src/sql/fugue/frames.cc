#include "sql/fugue/frames.h"

namespace dremlin::sql::fugue {
namespace {

ast::QueryPtr Share(ast::Query query) {
  return std::make_shared<const ast::Query>(std::move(query));
}

template <typename... Operators>
ast::QueryPtr Piped(const ast::FromPtr& frame, Operators... operators) {
  return Share({.position = frame->position,
                .body = frame,
                .pipes = {ast::PipeOperator{frame->position, std::move(operators)}...}});
}

ast::Call CallOf(std::string name, Position position) {
  return {.name = {{{std::move(name), position}}}};
}

ast::ExprPtr Random(Position position) { return MakeExpr(position, CallOf("RAND", position)); }

ast::ExprPtr Apply(std::string function, const ast::ExprPtr& left, const ast::ExprPtr& right) {
  return MakeExpr(left->position, ast::Operation{std::move(function), {left, right}});
}

}  // namespace

std::string StepName(size_t index) { return fmt::format("_fugue_step_{}", index + 1); }

ast::FromPtr Table(ast::Path name) {
  const Position position = name.position();
  return std::make_shared<const ast::From>(ast::From{position, ast::TablePath{std::move(name)}});
}

ast::QueryPtr AllOf(const ast::FromPtr& frame) { return Piped(frame); }

ast::QueryPtr CountOf(const ast::FromPtr& frame) {
  ast::Call count = CallOf("COUNT", frame->position);
  count.is_star = true;
  return Piped(frame, ast::pipe::Aggregate{{{frame->position, MakeExpr(frame->position, count)}}});
}

ast::QueryPtr Take(const ast::FromPtr& frame, ast::ExprPtr count,
                   std::vector<ast::ExprPtr> partition_by, std::vector<ast::OrderItem> order_by) {
  if (partition_by.empty()) {
    return Piped(frame, ast::pipe::OrderBy{std::move(order_by)}, ast::Limit{std::move(count)});
  }
  ast::pipe::OrderBy shown;
  for (const ast::ExprPtr& key : partition_by) shown.items.push_back({key});
  shown.items.insert(shown.items.end(), order_by.begin(), order_by.end());
  ast::Call number = CallOf("ROW_NUMBER", count->position);
  number.over = {.partition_by = std::move(partition_by), .order_by = std::move(order_by)};
  const ast::ExprPtr is_taken = Apply("$LESS_OR_EQUAL", MakeExpr(count->position, number), count);
  return Piped(frame, ast::pipe::Where{is_taken}, std::move(shown));
}

ast::QueryPtr SampleRows(const ast::FromPtr& frame, ast::ExprPtr count) {
  return Take(frame, std::move(count), {}, {{Random(frame->position)}});
}

ast::QueryPtr SamplePercent(const ast::FromPtr& frame, const ast::ExprPtr& percent) {
  const Position position = percent->position;
  const ast::ExprPtr hundred = MakeExpr(position, ast::Literal{ast::Literal::kInteger, "100"});
  return Piped(frame, ast::pipe::Where{
                          Apply("$LESS", Random(position), Apply("$DIVIDE", percent, hundred))});
}

ast::QueryPtr WithDefaultFrom(const ast::Query& query, const ast::FromPtr& frame) {
  ast::Query changed = query;
  if (auto* select = std::get_if<ast::Select>(&changed.body)) {
    if (!select->from) select->from = frame;
  } else if (auto* operation = std::get_if<ast::SetOperation>(&changed.body)) {
    for (ast::QueryPtr& input : operation->inputs) input = WithDefaultFrom(*input, frame);
  } else if (auto* inner = std::get_if<ast::QueryPtr>(&changed.body)) {
    *inner = WithDefaultFrom(**inner, frame);
  }
  return Share(std::move(changed));
}

// Each step has a WITH of its own, so that a name may be assigned again.
ast::QueryPtr Fuse(std::span<const Step> steps, ast::QueryPtr query) {
  for (size_t i = steps.size(); i-- > 0;) {
    const ast::Identifier name{StepName(i), steps[i].query->position};
    ast::With with{.entries = {{name, steps[i].query}}};
    if (steps[i].name) with.entries.push_back({steps[i].name, AllOf(Table({{name}}))});
    query = Share({query->position, std::move(with), query});
  }
  return query;
}

}  // namespace dremlin::sql::fugue

// TOP(x, n, multiplier), as the grouped query that it stands for.
#include "sql/legacy/query.h"
#include "types/number_text.h"

namespace dremlin::sql::legacy {
namespace {

constexpr int64_t kDefaultCount = 20;

const Call* CallOf(const SelectItem& item, std::string_view function) {
  const Call* call = item.expr ? item.expr->As<Call>() : nullptr;
  const bool is_plain = call != nullptr && !call->over && !call->within && !call->distinct;
  return is_plain && call->function == function ? call : nullptr;
}

int64_t CountOf(const Expr& expr) {
  if (const auto* literal = expr.As<ast::Literal>();
      literal != nullptr && literal->kind == ast::Literal::kInteger) {
    if (const Checked<int64_t> count = ParseInt64(literal->text); count && *count > 0)
      return *count;
  }
  throw error::At(expr.position, "The count and the multiplier of TOP must be positive integers");
}

}  // namespace

std::optional<Select> ExpandTop(const Select& select) {
  const auto item = std::ranges::find_if(select.items, [](const SelectItem& candidate) {
    return CallOf(candidate, "TOP") != nullptr;
  });
  if (item == select.items.end()) return std::nullopt;
  const size_t index = item - select.items.begin();
  const Position position = item->position;
  const std::vector<Expr>& arguments = CallOf(*item, "TOP")->arguments;
  const Call* count = select.items.size() == 2 ? CallOf(select.items[1 - index], "COUNT") : nullptr;
  if (count == nullptr || !count->is_star || !select.group_by.empty()) {
    throw error::At(position,
                    "A query with TOP must select only it and COUNT(*), with no GROUP BY");
  }
  if (arguments.empty() || arguments.size() > 3) {
    throw error::At(position, "Function TOP cannot take {} arguments", arguments.size());
  }
  const Expr key{position, ast::Literal{ast::Literal::kInteger, std::to_string(index + 1)}};
  const Expr rows{position, *count};
  Select groups = select;
  groups.items[index].expr = arguments[0];
  if (arguments.size() == 3) {
    CountOf(arguments[2]);
    groups.items[1 - index].expr = {position, Call{"*", {rows, arguments[2]}}};
  }
  int unnamed_count = 0;
  for (SelectItem& output : groups.items) {
    if (!output.alias) output.alias = {fmt::format("f{}_", unnamed_count++), position};
  }
  groups.group_by = {key};
  groups.having.reset();
  groups.order_by = {{std::make_shared<const Expr>(rows), true},
                     {std::make_shared<const Expr>(key)}};
  groups.limit = arguments.size() > 1 ? CountOf(arguments[1]) : kDefaultCount;
  return Select{.position = select.position,
                .items = {{position}},
                .from = From{position, std::make_shared<const Select>(std::move(groups))},
                .having = select.having,
                .order_by = select.order_by,
                .limit = select.limit};
}

}  // namespace dremlin::sql::legacy

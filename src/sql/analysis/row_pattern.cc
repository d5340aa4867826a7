#include "sql/analysis/row_pattern.h"

#include "base/ascii.h"
#include "functions/operators/row_matching.h"
#include "sql/analysis/expression.h"

namespace dremlin::sql {
namespace {

using ast::RowPattern;
using functions::PatternStep;

constexpr int64_t kMaxRepetitions = 10'000;
constexpr size_t kMaxWork = 1'000'000;

// Builds a graph from the end of the pattern back to its start, and then drops the nodes that take
// no row.
class Compiler {
 public:
  Compiler(const Scope& scope, const ast::MatchRecognize& match) : scope_(scope), match_(match) {}

  std::vector<int64_t> Run() {
    StateOf(Compile(match_.pattern, Add({.kind = Node::kAccept})));
    for (size_t i = 0; i < match_.definitions.size(); ++i) {
      const ast::Identifier& symbol = match_.definitions[i].alias;
      if (!used_.contains(i)) {
        throw error::At(symbol.position, "Pattern variable {} is defined twice or never used",
                        symbol.name);
      }
    }
    for (size_t state = 0; state < entries_.size(); ++state) {
      std::set<std::tuple<size_t, int64_t, int64_t>> seen;
      std::vector<std::pair<size_t, PatternStep>> pending{
          {entries_[state], {static_cast<int64_t>(state)}}};
      while (!pending.empty()) {
        const auto [node, step] = pending.back();
        pending.pop_back();
        if (seen.emplace(node, step.only_at_start, step.only_at_end).second)
          Follow(node, step, pending);
      }
    }
    return std::move(steps_);
  }

 private:
  struct Node {
    enum Kind { kChoice, kSymbol, kStart, kEnd, kAccept } kind = kChoice;
    std::vector<size_t> next;  // The preferred one first.
    int64_t symbol = PatternStep::kAccept;
  };

  void CountWork() {
    if (++work_ > kMaxWork)
      throw error::ResourcesExceeded("The MATCH_RECOGNIZE pattern is too complex");
  }

  size_t Add(Node node) {
    CountWork();
    nodes_.push_back(std::move(node));
    return nodes_.size() - 1;
  }

  int64_t StateOf(size_t node) {
    const auto [found, is_new] = states_.emplace(node, entries_.size());
    if (is_new) entries_.push_back(node);
    return found->second;
  }

  void Follow(size_t index, PatternStep step,
              std::vector<std::pair<size_t, PatternStep>>& pending) {
    CountWork();
    const Node& node = nodes_[index];
    if (node.kind == Node::kSymbol || node.kind == Node::kAccept) {
      const int64_t to = node.next.empty() ? 0 : StateOf(node.next[0]);
      steps_.insert(steps_.end(),
                    {step.from, node.symbol, to, step.only_at_start, step.only_at_end});
      return;
    }
    if (node.kind == Node::kStart) step.only_at_start = 1;
    if (node.kind == Node::kEnd) step.only_at_end = 1;
    for (const size_t next : std::views::reverse(node.next)) pending.emplace_back(next, step);
  }

  int64_t SymbolNumber(const ast::Identifier& symbol) {
    for (size_t i = 0; i < match_.definitions.size(); ++i) {
      if (EqualsIgnoreCase(match_.definitions[i].alias.name, symbol.name))
        return *used_.insert(i).first;
    }
    throw error::At(symbol.position, "Pattern variable {} is not defined", symbol.name);
  }

  int64_t Bound(const ast::Expr& bound) const {
    const int64_t count = AnalyzeCount(scope_, bound, "A quantifier's bound");
    if (count <= kMaxRepetitions) return count;
    throw error::At(bound.position, "A quantifier's bound must be at most {}", kMaxRepetitions);
  }

  size_t CompileRepetition(const RowPattern& pattern, size_t after) {
    const auto choice = [&](size_t again) {
      return pattern.reluctant ? std::vector{after, again} : std::vector{again, after};
    };
    int64_t required = Bound(*pattern.at_least);
    size_t start = after;
    if (pattern.at_most) {
      const int64_t most = Bound(*pattern.at_most);
      if (most < required) {
        throw error::At(pattern.at_most->position,
                        "A quantifier's upper bound is less than its lower one");
      }
      if (most == 0) Compile(pattern.parts[0], after);
      for (int64_t i = required; i < most; ++i)
        start = Add({.next = choice(Compile(pattern.parts[0], start))});
    } else {
      const size_t loop = Add({});
      const size_t body = Compile(pattern.parts[0], loop);
      nodes_[loop].next = choice(body);
      start = required-- > 0 ? body : Add({.next = choice(body)});
    }
    for (; required > 0; --required) start = Compile(pattern.parts[0], start);
    return start;
  }

  size_t Compile(const RowPattern& pattern, size_t after) {
    CountWork();
    Node alternatives;
    switch (pattern.kind) {
      case RowPattern::kSymbol:
        return Add({Node::kSymbol, {after}, SymbolNumber(pattern.symbol)});
      case RowPattern::kSequence:
        for (const RowPattern& part : std::views::reverse(pattern.parts))
          after = Compile(part, after);
        return after;
      case RowPattern::kAlternatives:
        for (const RowPattern& part : pattern.parts)
          alternatives.next.push_back(Compile(part, after));
        return Add(std::move(alternatives));
      case RowPattern::kRepetition:
        return CompileRepetition(pattern, after);
      default:
        return Add({pattern.kind == RowPattern::kStart ? Node::kStart : Node::kEnd, {after}});
    }
  }

  const Scope& scope_;
  const ast::MatchRecognize& match_;
  std::vector<Node> nodes_;
  std::set<size_t> used_;
  std::map<size_t, int64_t> states_;
  std::vector<size_t> entries_;  // The node at which each state begins.
  std::vector<int64_t> steps_;
  size_t work_ = 0;
};

}  // namespace

ExprPtr CompileRowPattern(const Scope& scope, const ast::MatchRecognize& match) {
  return plan::Constant(Value::Of(Type::ArrayOf(kInt64), Compiler(scope, match).Run()));
}

}  // namespace dremlin::sql

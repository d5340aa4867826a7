// The typed plan of a query. A relation passes its input's columns on and adds its own, except
// that an Aggregate, a UnionAll and a NamedQueryScan have only their own.
#pragma once

#include <string>

#include "sql/plan/expression.h"
#include "types/row_source.h"

namespace dremlin::sql::plan {

// What a scan reads. Whoever supplies tables derives from it to say which stored rows are meant.
struct TableSource {
  virtual ~TableSource() = default;
  std::shared_ptr<const RowSource> rows;  // If set, the engine reads these instead.
};

struct Scan {
  struct Output {
    Column column;
    size_t index;  // Among the table's columns, and then its pseudocolumns.
  };
  std::shared_ptr<const TableSource> source;
  std::vector<Output> outputs;
};

struct Values {
  std::vector<Column> columns;
  std::vector<std::vector<ExprPtr>> rows;
};

struct Computed {
  Column column;
  ExprPtr value;
};

// The new columns do not refer to each other.
struct Project {
  std::vector<Computed> columns;
};

struct Filter {
  ExprPtr condition;
};

enum class JoinKind { kInner, kLeft, kRight, kFull };

// The right input of an inner or left join may refer to the columns of the left one.
struct Join {
  JoinKind kind;
  ExprPtr condition;
};

// A row for each input row and element of its array.
struct Unnest {
  ExprPtr array;
  Column element;
  std::optional<Column> offset;
  bool outer = false;  // An empty array then gives one row of NULLs.
};

struct SortKey {
  ExprPtr value;
  bool descending = false;
  bool nulls_first = true;
};

struct AggregateCall {
  const functions::Signature* signature = nullptr;
  std::vector<ExprPtr> arguments;
  bool distinct = false;
  ExprPtr filter;  // May be null.
  std::vector<SortKey> order_by;
  std::shared_ptr<const js::Function> user_function;  // As in Call.
};

struct Aggregate {
  struct Output {
    Column column;
    AggregateCall call;
  };
  struct Grouping {
    Column column;  // 1 where the key is not in the row's grouping set, else 0.
    size_t key;
  };
  std::vector<Computed> keys;
  std::vector<Output> aggregates;
  std::vector<std::vector<size_t>> grouping_sets;  // Indexes of keys; empty for one set of all.
  std::vector<Grouping> groupings;
};

struct FrameBound {
  enum Kind { kUnboundedPreceding, kPreceding, kCurrentRow, kFollowing, kUnboundedFollowing } kind;
  ExprPtr offset;
};

struct Frame {
  bool is_range = false;
  FrameBound start;
  FrameBound end;
};

struct Window {
  struct Output {
    Column column;
    AggregateCall call;
    bool ignore_nulls = false;
    std::vector<ExprPtr> partition_by;
    std::vector<SortKey> order_by;
    std::optional<Frame> frame;
  };
  std::vector<Output> functions;
};

// The order lasts through Project, Filter and Limit.
struct Sort {
  std::vector<SortKey> keys;
};

struct Limit {
  int64_t count;
  int64_t offset = 0;
};

struct UnionAll {
  std::vector<Column> columns;
  std::vector<std::vector<Column>> input_columns;
};

// Its inputs are the named queries and, last, the query that uses them.
struct With {
  static constexpr int kUnused = 0;  // The id of a column that no scan reads.

  struct Entry {
    int id;
    std::vector<Column> columns;
    bool recursive = false;  // Its input is then a UnionAll whose last input scans it.
  };
  std::vector<Entry> entries;
};

struct NamedQueryScan {
  int id;
  std::vector<Scan::Output> outputs;
};

struct Relation {
  std::variant<Scan, Values, Project, Filter, Join, Unnest, Aggregate, Window, Sort, Limit,
               UnionAll, With, NamedQueryScan>
      node;
  std::vector<RelationPtr> inputs;

  template <typename Node>
  const Node* As() const {
    return std::get_if<Node>(&node);
  }
};

struct Query {
  RelationPtr relation;
  std::vector<Column> columns;
};

}  // namespace dremlin::sql::plan

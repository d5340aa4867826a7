// A table as legacy SQL sees it: leaves with dotted names, some of them inside repeated fields.
//
// A repeated leaf's value refers to columns that no relation has yet: the element and the offset of
// each repeated field around it. So expressions are analyzed as if nothing were repeated, and the
// columns that one refers to say where it must be evaluated (repetition.h).
#pragma once

#include <map>

#include "sql/analysis/scope.h"
#include "sql/legacy/tree.h"

namespace dremlin::sql::legacy {

// Repeated fields that lie inside each other, outermost first, by the ids of their elements.
using Chain = std::vector<int>;

struct RepeatedField {
  std::string name;
  ExprPtr array;
  plan::Column element;
  plan::Column offset;
  Chain chain;           // Down to this one.
  Exprs conditions;      // Elements that fail one are left out. They see no element as a NULL one.
  bool is_flat = false;  // The relation then has its two columns, and a row for each element.
};

struct Leaf {
  std::string name;
  ExprPtr value;
  std::vector<std::string> other_names;  // They count if no leaf has the name as its own.
  // What may stand before its name: its table's alias or names. The first is the usual one.
  std::vector<std::string> tables;
  bool is_pseudocolumn = false;
};

struct Records {
  RelationPtr relation;
  std::vector<Leaf> leaves;
  std::map<int, RepeatedField> repeated;
  bool is_join = false;
};

struct FoundLeaf {
  const Leaf* leaf = nullptr;
  std::string table;  // The part of the written name that names the table, if any.
  std::string rest;
};

// The leaf is null if there is none. Throws if there are several.
FoundLeaf FindLeaf(const std::vector<Leaf>& leaves, const Name& name);
// The same, but it throws if there is none.
FoundLeaf GetLeaf(const std::vector<Leaf>& leaves, const Name& name);
// The leaves in a record or an aliased table. `rest` is each one's own name.
std::vector<FoundLeaf> FindLeavesUnder(const std::vector<Leaf>& leaves, const Name& prefix);

// Whether `name` is `record`, a dot and more.
bool IsInside(std::string_view name, std::string_view record);
// "a_b" for "a.b".
std::string FlatName(std::string name);

}  // namespace dremlin::sql::legacy

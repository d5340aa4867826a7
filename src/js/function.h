// A user's JavaScript function within one statement, called a batch of rows at a time.
#pragma once

#include <memory>
#include <span>

#include "js/code.h"
#include "js/session.h"
#include "js/values.h"
#include "types/schema.h"

namespace dremlin::js {

struct Definition {
  enum class Kind {
    kScalar,
    kAggregate,
    kRows,          // Legacy SQL's: the libraries define `body.name`, from a STRUCT to an ARRAY.
    kDeclarations,  // Gives the libraries' calls of bigquery.defineFunction, as a STRING of JSON.
  };

  Kind kind = Kind::kScalar;
  Code body;
  std::vector<Code> libraries;
  Schema arguments;
  bool has_constant = false;  // Whether an aggregate's last argument is NOT AGGREGATE.
  Field result;
};

// What an aggregate holds of one group: the rows that no worker has seen, and states for the rest.
struct Group {
  Values items;
  size_t folded_bytes = 0;

  void Merge(const Group& other);
  // For Function::Finish.
  std::string ToBytes() const;
};

// Any number of threads may call it at once, and each gets a worker.
class Function {
 public:
  Function(std::shared_ptr<Session> session, const Definition& definition);

  void Call(std::span<const ColumnView> arguments, size_t rows, ColumnWriter& result,
            const IsCancelled& is_cancelled) const;

  // An aggregate takes rows into groups, and then finishes a column of their bytes. Both take the
  // NOT AGGREGATE argument last, or a NULL if there is none.
  void Add(Group& group, std::span<const ColumnView> arguments, size_t row,
           const IsCancelled& is_cancelled) const;
  void Finish(std::span<const ColumnView> arguments, size_t rows, ColumnWriter& result,
              const IsCancelled& is_cancelled) const;

 private:
  void Exchange(MessageKind kind, Values& message, const IsCancelled& is_cancelled,
                const std::function<bool(ValueReader&)>& take) const;
  template <typename AppendRow>
  void Map(size_t rows, AppendRow append_row, ColumnWriter& result,
           const IsCancelled& is_cancelled) const;
  void Fold(Group& group, std::span<const ColumnView> arguments, size_t row,
            const IsCancelled& is_cancelled) const;

  std::shared_ptr<Session> session_;
  uint32_t id_;
  std::string description_;
  Encoding encoding_;
};

}  // namespace dremlin::js

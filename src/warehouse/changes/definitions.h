// Creates, changes and drops datasets, tables and routines, for DDL and REST alike. Each function
// makes BigQuery's checks, waits for earlier writers of what it changes, and commits atomically.
#pragma once

#include <functional>
#include <optional>

#include "warehouse/context.h"

namespace dremlin::warehouse {

class PreparedQuery;

enum class IfExists { kFail, kSkip, kReplace };
enum class DdlOperation { kCreate, kSkip, kReplace };

// REST's ddlOperationPerformed: "CREATE", "SKIP" or "REPLACE".
std::string_view DdlOperationName(DdlOperation operation);

DdlOperation CreateDataset(const Context& context, Dataset dataset, IfExists if_exists);
DatasetPtr UpdateDataset(const Context& context, const DatasetName& name,
                         const std::function<void(Dataset&)>& change);
// Unless `with_contents`, a dataset that holds anything is refused as resourceInUse.
void DropDataset(const Context& context, const DatasetName& name, bool with_contents);
void UndropDataset(const Context& context, const DatasetName& name);

// Creates any kind of table, with the dataset's defaults for what it leaves open. A view or an
// external table with no schema gets that of its query or its files. With `rows`, whose columns
// must have the table's types, the table starts with the query's result.
DdlOperation CreateTable(const Context& context, Table table, IfExists if_exists,
                         const PreparedQuery* rows = nullptr);

struct TableSource {
  TableName name;
  std::optional<int64_t> as_of_micros;
};

// CREATE TABLE ... CLONE and COPY, and CREATE SNAPSHOT TABLE. The new table takes the source's
// definition and rows; `adjust` may then set its options.
enum class CopyKind { kCopy, kClone, kSnapshot };
DdlOperation CloneTable(const Context& context, const TableSource& source, const TableName& name,
                        CopyKind kind, IfExists if_exists,
                        const std::function<void(Table&)>& adjust = {});

// `change` may alter all but the name, the kind and the partitioning. Stored rows follow the
// schema: a field that is added, at any depth, is NULL, and a column whose type has changed is
// converted. The caller decides which changes of type and mode are legal. A changed view
// definition is checked, and sets the schema.
TablePtr UpdateTable(const Context& context, const TableName& name,
                     const std::function<void(Table&)>& change);
void RenameTable(const Context& context, const TableName& name, const std::string& new_id);
// With a decorator, as in "t$20260131", deletes the rows of that partition instead.
void DropTable(const Context& context, const TableName& name);
// Returns how many rows it had.
int64_t TruncateTable(const Context& context, const TableName& name);

// The caller has checked the body.
DdlOperation CreateRoutine(const Context& context, Routine routine, IfExists if_exists);
void DropRoutine(const Context& context, const RoutineName& name);

// A hidden dataset for the temporary tables of a script or a session, which it drops with itself.
class TemporaryDataset {
 public:
  explicit TemporaryDataset(const Context& context);
  TemporaryDataset(const TemporaryDataset&) = delete;
  TemporaryDataset& operator=(const TemporaryDataset&) = delete;
  ~TemporaryDataset();

  const DatasetName& name() const { return name_; }

 private:
  Warehouse& warehouse_;
  DatasetName name_;
};

}  // namespace dremlin::warehouse

#include "types/value.h"

#include "types/batch.h"

namespace dremlin {

Value::Value(Cell cell) : Value(Of(cell.type(), cell)) {}

Value Value::Null(const Type& type) {
  return Build(type, [](Output out) { out.SetNull(); });
}

Value Value::Build(const Type& type, const std::function<void(Output)>& write) {
  struct Storage {
    explicit Storage(const Type& type) : column(type, 1) {}
    Column column;
    ColumnView view;
  };
  auto storage = std::make_shared<Storage>(type);
  write(Output(storage->column, 0));
  storage->view = storage->column.View();
  storage->view.row_mask = 0;
  return Value(std::shared_ptr<const ColumnView>(storage, &storage->view));
}

}  // namespace dremlin

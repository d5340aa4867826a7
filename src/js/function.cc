#include "js/function.h"

#include "base/error.h"
#include "base/limits.h"
#include "js/description.h"

namespace dremlin::js {
namespace {

// Past this, a batch goes to the worker in parts.
constexpr size_t kMessageBytes = limits::kMebibyte;
// Past this, a group's rows are folded into its state.
constexpr size_t kGroupBytes = size_t{128} * 1024;

Encoding EncodingOf(Definition::Kind kind) {
  if (kind == Definition::Kind::kAggregate) return Encoding::kAggregate;
  return kind == Definition::Kind::kRows ? Encoding::kLegacy : Encoding::kScalar;
}

void AppendValues(Values& values, const Values& more) {
  values.tokens.insert(values.tokens.end(), more.tokens.begin(), more.tokens.end());
  values.text += more.text;
}

// The reverse of Group::ToBytes.
void AppendGroupBytes(Values& values, std::string_view bytes) {
  size_t count = 0;
  bytes.remove_prefix(bytes.copy(reinterpret_cast<char*>(&count), sizeof count));
  values.tokens.resize(values.tokens.size() + count);
  Token* const added = values.tokens.data() + values.tokens.size() - count;
  bytes.remove_prefix(bytes.copy(reinterpret_cast<char*>(added), count * sizeof(Token)));
  values.text += bytes;
}

}  // namespace

void Group::Merge(const Group& other) {
  AppendValues(items, other.items);
  folded_bytes += other.folded_bytes;
}

std::string Group::ToBytes() const {
  const size_t count = items.tokens.size();
  std::string bytes(reinterpret_cast<const char*>(&count), sizeof count);
  bytes.append(reinterpret_cast<const char*>(items.tokens.data()), count * sizeof(Token));
  return bytes += items.text;
}

Function::Function(std::shared_ptr<Session> session, const Definition& definition)
    : session_(std::move(session)),
      id_(session_->NewFunctionId()),
      description_(Describe(definition)),
      encoding_(EncodingOf(definition.kind)) {}

// Sends the message, and reuses it for replies until `take` says that it has all.
void Function::Exchange(MessageKind kind, Values& message, const IsCancelled& is_cancelled,
                        const std::function<bool(ValueReader&)>& take) const {
  session_->WithWorker([&](WorkerProcess& worker) {
    const auto deadline =
        WorkerProcess::Clock::now() + std::chrono::seconds(limits::kMaxJavaScriptSeconds);
    worker.Define(id_, description_);
    worker.Send({kind, id_}, message);
    for (bool has_all = false; !has_all;) {
      worker.Receive(message, deadline, is_cancelled);
      ValueReader reply(message);
      has_all = take(reply);
    }
  });
}

template <typename AppendRow>
void Function::Map(size_t rows, AppendRow append_row, ColumnWriter& result,
                   const IsCancelled& is_cancelled) const {
  Values message;
  message.tokens.reserve(rows * 2);
  for (size_t sent = 0, taken = 0; sent < rows; message.Clear()) {
    while (sent < rows && message.bytes() < kMessageBytes) append_row(message, sent++);
    Exchange(MessageKind::kCall, message, is_cancelled, [&](ValueReader& reply) {
      while (taken < sent && !reply.done()) reply.Take({result, taken++}, encoding_);
      return taken == sent;
    });
  }
}

void Function::Call(std::span<const ColumnView> arguments, size_t rows, ColumnWriter& result,
                    const IsCancelled& is_cancelled) const {
  const auto append_row = [&](Values& message, size_t row) {
    if (arguments.empty()) Append(message, Tag::kRow);
    for (const ColumnView& column : arguments) AppendCell(message, {column, row}, encoding_);
  };
  Map(rows, append_row, result, is_cancelled);
}

void Function::Add(Group& group, std::span<const ColumnView> arguments, size_t row,
                   const IsCancelled& is_cancelled) const {
  Append(group.items, Tag::kRow);
  for (const ColumnView& column : arguments.first(arguments.size() - 1)) {
    AppendCell(group.items, {column, row}, encoding_);
  }
  // A state that grows is sent ever more rarely, which keeps the whole cost linear.
  if (group.items.bytes() > kGroupBytes + 2 * group.folded_bytes) {
    Fold(group, arguments, row, is_cancelled);
  }
}

void Function::Fold(Group& group, std::span<const ColumnView> arguments, size_t row,
                    const IsCancelled& is_cancelled) const {
  Values message;
  AppendCell(message, {arguments.back(), row}, encoding_);
  AppendValues(message, group.items);
  Append(message, Tag::kNull);
  Exchange(MessageKind::kFold, message, is_cancelled, [&](ValueReader& reply) {
    group.items.Clear();
    AppendString(group.items, reply.TakeString(), Tag::kState);
    return true;
  });
  group.folded_bytes = group.items.bytes();
}

void Function::Finish(std::span<const ColumnView> arguments, size_t rows, ColumnWriter& result,
                      const IsCancelled& is_cancelled) const {
  const auto append_group = [&](Values& message, size_t row) {
    AppendCell(message, {arguments.back(), row}, encoding_);
    const Cell group(arguments.front(), row);
    if (!group.is_null()) AppendGroupBytes(message, group.As<std::string_view>());
    Append(message, Tag::kNull);
  };
  Map(rows, append_group, result, is_cancelled);
}

}  // namespace dremlin::js

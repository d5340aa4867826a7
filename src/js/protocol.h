// The messages between the server and a JavaScript worker, over a socket.
//
// A message's values are an array of doubles and one text, so the worker takes a whole batch into
// V8 with two copies and converts it in compiled JavaScript (worker/runtime.js).
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace dremlin::js {

// The worker's end of the socket.
inline constexpr int kWorkerSocket = 3;

enum class MessageKind : uint32_t {
  // To the worker.
  kDefine,  // The text describes a function, in JSON. No reply.
  kCall,    // Rows of arguments, or an aggregate's groups. Replies hold a result for each.
  kFold,    // One group. The reply holds its state.
  kAnswer,  // To a kQuestion: a STRING, a NULL, or a mismatch with the text of an error.
  kReset,   // Forget everything. No reply.
  // From the worker.
  kReady,
  kValues,
  kQuestion,  // A script's call of host().
  kException,
  kOutOfMemory,
};

// runtime.js has the same list.
enum class Tag : uint8_t {
  kNull,
  kBool,
  kNumber,
  kString,    // Its length in UTF-16 units. It is the next part of the message's text.
  kArray,     // Its length. The elements follow.
  kStruct,    // The fields follow.
  kInstant,   // Milliseconds since 1970. A kNumber of further microseconds follows.
  kMismatch,  // As kString: a value that does not fit its type, for the error.
  // A group is its NOT AGGREGATE argument or a kNull, then these two in any number, then a kNull.
  kRow,    // The arguments follow.
  kState,  // As kString: an aggregation state in V8's serialization, a character for each byte.
};

struct Token {
  double tag;
  double number;
};

struct Values {
  std::vector<Token> tokens;
  std::string text;

  size_t bytes() const { return tokens.size() * sizeof(Token) + text.size(); }
  void Clear() {
    tokens.clear();
    text.clear();
  }
};

struct Envelope {
  MessageKind kind;
  uint32_t function = 0;
};

// Both block, and return false if the other end has gone.
bool SendMessage(int socket, Envelope envelope, std::span<const Token> tokens = {},
                 std::string_view text = {});
bool ReceiveMessage(int socket, Envelope& envelope, Values& values);

}  // namespace dremlin::js

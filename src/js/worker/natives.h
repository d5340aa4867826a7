// What runtime.js cannot do in JavaScript: compile code, wait for promises and use the socket.
#pragma once

#include <v8.h>

#include <string>

#include "js/protocol.h"

namespace dremlin::js {

// Runs runtime.js in the current context, and gives its one function. The isolate's data slot 0
// must hold the platform.
v8::Local<v8::Function> StartRuntime(v8::Isolate* isolate);

v8::Local<v8::String> NewString(v8::Isolate* isolate, std::string_view text);
v8::Local<v8::Float64Array> NewTokens(v8::Isolate* isolate, std::span<const Token> tokens);

// In BigQuery's words: "TypeError: ... at f(STRING) line 2, columns 4-5".
std::string DescribeException(v8::Isolate* isolate, const v8::TryCatch& caught);

// Tells the server, and ends the process.
[[noreturn]] void ExitOutOfMemory();

}  // namespace dremlin::js

#include "js/worker/natives.h"

#include <libplatform/libplatform.h>
#include <unistd.h>

#include <cstring>
#include <map>

namespace dremlin::js {
namespace {

using Call = v8::FunctionCallbackInfo<v8::Value>;
using v8::Isolate;
using v8::Local;

constexpr std::string_view kRuntimeName = "dremlin:runtime";
constexpr char kRuntime[] = {
#embed "runtime.js"
};

// Empty if the value cannot be made a string.
std::string TextOf(Isolate* isolate, Local<v8::Value> value) {
  const v8::String::Utf8Value text(isolate, value);
  return *text == nullptr ? std::string() : std::string(*text, text.length());
}

template <typename T>
void Return(const Call& call, v8::MaybeLocal<T> result) {
  if (Local<T> value; result.ToLocal(&value)) call.GetReturnValue().Set(value);
}

void Throw(Isolate* isolate, std::string_view message) {
  isolate->ThrowException(v8::Exception::Error(NewString(isolate, message)));
}

v8::MaybeLocal<v8::Function> CompileBody(Isolate* isolate, Local<v8::String> text,
                                         Local<v8::Value> name,
                                         std::vector<Local<v8::String>> parameters) {
  v8::ScriptCompiler::Source source(text, v8::ScriptOrigin(name));
  return v8::ScriptCompiler::CompileFunction(isolate->GetCurrentContext(), &source,
                                             parameters.size(), parameters.data());
}

// compileFunction(text, name, ...parameters) gives undefined if a parameter is no identifier.
void CompileFunction(const Call& call) {
  std::vector<Local<v8::String>> parameters;
  for (int i = 2; i < call.Length(); ++i) parameters.push_back(call[i].As<v8::String>());
  Return(call, CompileBody(call.GetIsolate(), call[0].As<v8::String>(), call[1], parameters));
}

// evaluate(text, name)
void Evaluate(const Call& call) {
  const Local<v8::Context> context = call.GetIsolate()->GetCurrentContext();
  v8::ScriptOrigin origin(call[1]);
  Local<v8::Script> script;
  if (v8::Script::Compile(context, call[0].As<v8::String>(), &origin).ToLocal(&script)) {
    Return(call, script->Run(context));
  }
}

// Runs pending work until the value is no pending promise. Empty if it has thrown.
v8::MaybeLocal<v8::Value> Await(Isolate* isolate, Local<v8::Value> value) {
  if (!value->IsPromise()) return value;
  const auto promise = value.As<v8::Promise>();
  do {
    isolate->PerformMicrotaskCheckpoint();
  } while (promise->State() == v8::Promise::kPending &&
           v8::platform::PumpMessageLoop(static_cast<v8::Platform*>(isolate->GetData(0)), isolate));
  if (promise->State() == v8::Promise::kFulfilled) return promise->Result();
  if (promise->State() == v8::Promise::kRejected) {
    isolate->ThrowException(promise->Result());
  } else {
    Throw(isolate, "The promise that the code returned can never be settled");
  }
  return {};
}

void Settle(const Call& call) { Return(call, Await(call.GetIsolate(), call[0])); }

// The modules that the current call of importModule may import, by name.
struct Importable {
  Local<v8::String> text;
  v8::Global<v8::Module> compiled;
};
std::map<std::string, Importable> importable;

v8::MaybeLocal<v8::Module> CompileModule(Isolate* isolate, Local<v8::String> text,
                                         Local<v8::Value> name) {
  const v8::ScriptOrigin origin(name, 0, 0, false, -1, {}, false, false, /*is_module=*/true);
  v8::ScriptCompiler::Source source(text, origin);
  return v8::ScriptCompiler::CompileModule(isolate, &source);
}

v8::MaybeLocal<v8::Module> FindModule(Local<v8::Context> context, Local<v8::String> name,
                                      Local<v8::FixedArray> /*attributes*/,
                                      Local<v8::Module> /*importer*/) {
  Isolate* isolate = context->GetIsolate();
  const auto found = importable.find(TextOf(isolate, name));
  if (found == importable.end()) {
    Throw(isolate,
          "Cannot import " + TextOf(isolate, name) + ", which is not in the library option");
    return {};
  }
  auto& [text, compiled] = found->second;
  if (compiled.IsEmpty()) {
    compiled.Reset(isolate, CompileModule(isolate, text, name).FromMaybe(Local<v8::Module>()));
  }
  return compiled.Get(isolate);
}

// importModule(text, name, libraryText, libraryName, ...) gives the module's exports.
void ImportModule(const Call& call) {
  Isolate* isolate = call.GetIsolate();
  const Local<v8::Context> context = isolate->GetCurrentContext();
  for (int i = 2; i + 1 < call.Length(); i += 2) {
    importable[TextOf(isolate, call[i + 1])].text = call[i].As<v8::String>();
  }
  Local<v8::Module> module;
  Local<v8::Value> evaluation;
  if (CompileModule(isolate, call[0].As<v8::String>(), call[1]).ToLocal(&module) &&
      module->InstantiateModule(context, FindModule).IsJust() &&
      module->Evaluate(context).ToLocal(&evaluation) && !Await(isolate, evaluation).IsEmpty()) {
    call.GetReturnValue().Set(module->GetModuleNamespace());
  }
  importable.clear();
}

// pack(value) gives a string with a character for each byte, and unpack(string) the value again.
void Pack(const Call& call) {
  Isolate* isolate = call.GetIsolate();
  v8::ValueSerializer serializer(isolate);
  serializer.WriteHeader();
  if (serializer.WriteValue(isolate->GetCurrentContext(), call[0]).IsNothing()) return;
  const auto [bytes, size] = serializer.Release();
  const auto text = v8::String::NewFromOneByte(isolate, bytes, v8::NewStringType::kNormal,
                                               static_cast<int>(size));
  std::free(bytes);
  if (text.IsEmpty()) ExitOutOfMemory();
  Return(call, text);
}

void Unpack(const Call& call) {
  Isolate* isolate = call.GetIsolate();
  const Local<v8::Context> context = isolate->GetCurrentContext();
  const auto text = call[0].As<v8::String>();
  std::vector<uint8_t> bytes(text->Length());
  text->WriteOneByteV2(isolate, 0, bytes.size(), bytes.data());
  v8::ValueDeserializer deserializer(isolate, bytes.data(), bytes.size());
  if (deserializer.ReadHeader(context).IsJust()) Return(call, deserializer.ReadValue(context));
}

// The arguments are a Float64Array, how many of its numbers to send, and a text.
void SendArguments(const Call& call, MessageKind kind) {
  if (!call[0]->IsFloat64Array() || !call[2]->IsString()) _exit(1);
  const Local<v8::ArrayBuffer> buffer = call[0].As<v8::Float64Array>()->Buffer();
  const std::span all(static_cast<const Token*>(buffer->Data()),
                      buffer->ByteLength() / sizeof(Token));
  const auto count = static_cast<size_t>(call[1].As<v8::Number>()->Value()) / 2;
  SendMessage(kWorkerSocket, {kind}, all.first(std::min(count, all.size())),
              TextOf(call.GetIsolate(), call[2]));
}

void Send(const Call& call) { SendArguments(call, MessageKind::kValues); }

void Ask(const Call& call) {
  SendArguments(call, MessageKind::kQuestion);
  Envelope envelope{};
  Values answer;
  if (!ReceiveMessage(kWorkerSocket, envelope, answer)) _exit(0);
  const auto is = [&](Tag tag) { return answer.tokens.front().tag == static_cast<double>(tag); };
  if (is(Tag::kString)) call.GetReturnValue().Set(NewString(call.GetIsolate(), answer.text));
  if (is(Tag::kMismatch)) Throw(call.GetIsolate(), answer.text);
}

bool IsInUsersCode(Isolate* isolate, Local<v8::Message> message) {
  return !message.IsEmpty() && message->GetScriptResourceName()->IsString() &&
         TextOf(isolate, message->GetScriptResourceName()) != kRuntimeName;
}

}  // namespace

Local<v8::Function> StartRuntime(Isolate* isolate) {
  const std::initializer_list<std::pair<std::string_view, v8::FunctionCallback>> natives = {
      {"compileFunction", CompileFunction},
      {"evaluate", Evaluate},
      {"importModule", ImportModule},
      {"settle", Settle},
      {"pack", Pack},
      {"unpack", Unpack},
      {"send", Send},
      {"ask", Ask}};
  const Local<v8::Context> context = isolate->GetCurrentContext();
  std::vector<Local<v8::String>> names;
  std::vector<Local<v8::Value>> functions;
  for (const auto& [name, callback] : natives) {
    names.push_back(NewString(isolate, name));
    functions.emplace_back(v8::Function::New(context, callback).ToLocalChecked());
  }
  return CompileBody(isolate, NewString(isolate, {kRuntime, sizeof kRuntime}),
                     NewString(isolate, kRuntimeName), names)
      .ToLocalChecked()
      ->Call(context, v8::Undefined(isolate), static_cast<int>(functions.size()), functions.data())
      .ToLocalChecked()
      .As<v8::Function>();
}

Local<v8::String> NewString(Isolate* isolate, std::string_view text) {
  if (text.size() > v8::String::kMaxLength) ExitOutOfMemory();
  return v8::String::NewFromUtf8(isolate, text.data(), v8::NewStringType::kNormal,
                                 static_cast<int>(text.size()))
      .ToLocalChecked();
}

Local<v8::Float64Array> NewTokens(Isolate* isolate, std::span<const Token> tokens) {
  const auto buffer = v8::ArrayBuffer::New(isolate, tokens.size_bytes(),
                                           v8::BackingStoreInitializationMode::kUninitialized);
  if (!tokens.empty()) std::memcpy(buffer->Data(), tokens.data(), tokens.size_bytes());
  return v8::Float64Array::New(buffer, 0, tokens.size() * 2);
}

std::string DescribeException(Isolate* isolate, const v8::TryCatch& caught) {
  constexpr uint32_t kMaxBytes = 10'000;
  std::string text = TextOf(isolate, caught.Exception());
  size_t kept = std::min<size_t>(text.size(), kMaxBytes);
  while (kept < text.size() && (text[kept] & 0xC0) == 0x80) ++kept;
  text.resize(kept);
  // The runtime rethrows a rejection, whose own place is where it was made.
  Local<v8::Message> place = caught.Message();
  if (!IsInUsersCode(isolate, place)) {
    place = v8::Exception::CreateMessage(isolate, caught.Exception());
  }
  if (!IsInUsersCode(isolate, place)) return text;
  const int line = place->GetLineNumber(isolate->GetCurrentContext()).FromMaybe(1);
  const int start = place->GetStartColumn();
  const std::string end = std::to_string(place->GetEndColumn());
  return text + " at " + TextOf(isolate, place->GetScriptResourceName()) + " line " +
         std::to_string(line) +
         (start <= 0 ? ", column 1" : ", columns " + std::to_string(start) + "-" + end);
}

void ExitOutOfMemory() {
  SendMessage(kWorkerSocket, {MessageKind::kOutOfMemory});
  _exit(1);
}

}  // namespace dremlin::js

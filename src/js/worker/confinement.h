// Limits on the worker process itself, behind those of V8's bare contexts.
#pragma once

namespace dremlin::js {

// Ends the process when the server's end of the socket closes, whatever JavaScript is doing.
void ExitWithServer();

// Closes inherited files. From here on no file, socket or process can be opened, if the kernel has
// seccomp.
void ForbidSystemCalls();

}  // namespace dremlin::js

// How the buffers of an Arrow record batch are compressed in a message.
#pragma once

namespace dremlin::formats {

enum class IpcCompression { kNone, kLz4Frame, kZstd };

}  // namespace dremlin::formats

#include "formats/output_file.h"

#include <isa-l/igzip_lib.h>

#include "base/error.h"

namespace dremlin::formats {
namespace {

[[noreturn]] void ThrowCannotWrite() {
  throw error::Invalid("Cannot write the file: {}", std::strerror(errno));
}

}  // namespace

struct OutputFile::Gzip {
  Gzip() {
    isal_deflate_init(&stream);
    stream.gzip_flag = IGZIP_GZIP;
    stream.level = 2;
    stream.level_buf = tables.data();
    stream.level_buf_size = tables.size();
  }

  isal_zstream stream{};
  std::array<uint8_t, ISAL_DEF_LVL2_DEFAULT> tables{};
  std::array<char, size_t{128} * 1024> output{};
};

OutputFile::OutputFile(const std::filesystem::path& path, bool gzip)
    : file_(std::fopen(path.c_str(), "wbe"), std::fclose) {
  if (file_ == nullptr) ThrowCannotWrite();
  if (gzip) gzip_ = std::make_unique<Gzip>();
}

OutputFile::~OutputFile() = default;

void OutputFile::Write(std::string_view bytes) { gzip_ ? Deflate(bytes, false) : Store(bytes); }

void OutputFile::Close() {
  if (gzip_) Deflate("", true);
  if (std::fclose(file_.release()) != 0) ThrowCannotWrite();
}

void OutputFile::Deflate(std::string_view bytes, bool is_last) {
  isal_zstream& stream = gzip_->stream;
  stream.next_in = reinterpret_cast<uint8_t*>(const_cast<char*>(bytes.data()));
  stream.avail_in = bytes.size();
  stream.end_of_stream = is_last ? 1 : 0;
  while (is_last ? stream.internal_state.state != ZSTATE_END : stream.avail_in > 0) {
    stream.next_out = reinterpret_cast<uint8_t*>(gzip_->output.data());
    stream.avail_out = gzip_->output.size();
    if (isal_deflate(&stream) != COMP_OK) throw error::Internal("gzip compression failed");
    Store({gzip_->output.data(), gzip_->output.size() - stream.avail_out});
  }
}

void OutputFile::Store(std::string_view bytes) {
  if (std::fwrite(bytes.data(), 1, bytes.size(), file_.get()) != bytes.size()) ThrowCannotWrite();
}

}  // namespace dremlin::formats

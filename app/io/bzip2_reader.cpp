#include "app/io/bzip2_reader.h"

#include <bzlib.h>
#include <fmt/format.h>

#include <array>
#include <cerrno>
#include <cstdio>
#include <cstring>

#include "app/io/program_context.h"
#include "sw/base/input_error.h"

namespace flitcube {

struct Bzip2Reader::Stream {
  std::string path;
  std::unique_ptr<std::FILE, decltype(&std::fclose)> file{nullptr, std::fclose};
  std::array<char, 1 << 16> input{};
  bz_stream state{};
  bool is_inside_stream = false;
  bool has_ended_stream = false;

  [[noreturn]] void refuse(std::string_view cause) const {
    throw InputError(fmt::format("cannot read {}: {}", path, cause));
  }

  // False at the end of the file.
  bool refill() {
    if (state.avail_in != 0) return true;
    state.next_in = input.data();
    state.avail_in = std::fread(input.data(), 1, input.size(), file.get());
    if (std::ferror(file.get()) != 0) refuse(std::strerror(errno));
    return state.avail_in != 0;
  }
};

Bzip2Reader::Bzip2Reader(const std::string& path) : stream_(std::make_unique<Stream>()) {
  program_context().on_input(path);
  stream_->path = path;
  stream_->file.reset(std::fopen(path.c_str(), "rb"));
  if (!stream_->file) stream_->refuse(std::strerror(errno));
}

Bzip2Reader::~Bzip2Reader() { BZ2_bzDecompressEnd(&stream_->state); }

std::size_t Bzip2Reader::read(std::span<std::uint8_t> bytes) {
  Stream& stream = *stream_;
  bz_stream& state = stream.state;
  state.next_out = reinterpret_cast<char*>(bytes.data());
  state.avail_out = bytes.size();
  while (state.avail_out != 0) {
    const bool has_input = stream.refill();
    if (!stream.is_inside_stream) {
      if (!has_input) break;
      // Tapes and archives pad a file with zeros.
      if (stream.has_ended_stream && *state.next_in == 0) {
        ++state.next_in;
        --state.avail_in;
        continue;
      }
      if (BZ2_bzDecompressInit(&state, 0, 0) != BZ_OK) throw std::bad_alloc();
      stream.is_inside_stream = true;
    }
    const unsigned room = state.avail_out;
    const int status = BZ2_bzDecompress(&state);
    if (status == BZ_STREAM_END) {
      BZ2_bzDecompressEnd(&state);
      stream.is_inside_stream = false;
      stream.has_ended_stream = true;
    } else if (status == BZ_DATA_ERROR_MAGIC) {
      stream.refuse(stream.has_ended_stream ? "other data follows the end of its bzip2 data"
                                            : "it is not compressed with bzip2");
    } else if (status != BZ_OK) {
      stream.refuse("the bzip2 data is damaged");
    } else if (!has_input && state.avail_out == room) {
      stream.refuse("the bzip2 data is truncated");
    }
  }
  return bytes.size() - state.avail_out;
}

}  // namespace flitcube

#include "app/io/bzip2_reader.h"

#include <bzlib.h>
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstdio>
#include <cstring>

#include "app/terminal/program_context.h"
#include "sw/base/held_signals.h"
#include "sw/base/input_error.h"

namespace flitcube {
namespace {

// Chunks start small, so that the reader soon has work, and grow past a block of the format, which
// gives nothing until all of it is decoded.
constexpr std::size_t kFirstChunkBytes = 1 << 16;
constexpr std::size_t kLargestChunkBytes = 1 << 20;

}  // namespace

struct Bzip2Reader::Stream {
  std::string path;
  std::unique_ptr<std::FILE, decltype(&std::fclose)> file{nullptr, std::fclose};
  std::array<char, 1 << 16> input{};
  bz_stream state{};
  bool is_inside_stream = false;
  bool has_ended_stream = false;

  ~Stream() { BZ2_bzDecompressEnd(&state); }

  Chunk next_chunk(std::size_t bytes);
  void unpack();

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

// Until the output is full or the file ends.
void Bzip2Reader::Stream::unpack() {
  while (state.avail_out != 0) {
    const bool has_input = refill();
    if (!is_inside_stream) {
      if (!has_input) break;
      // Tapes and archives pad a file with zeros.
      if (has_ended_stream && *state.next_in == 0) {
        ++state.next_in;
        --state.avail_in;
        continue;
      }
      if (BZ2_bzDecompressInit(&state, 0, 0) != BZ_OK) throw std::bad_alloc();
      is_inside_stream = true;
    }
    const unsigned room = state.avail_out;
    const int status = BZ2_bzDecompress(&state);
    if (status == BZ_STREAM_END) {
      BZ2_bzDecompressEnd(&state);
      is_inside_stream = false;
      has_ended_stream = true;
    } else if (status == BZ_DATA_ERROR_MAGIC) {
      refuse(has_ended_stream ? "other data follows the end of its bzip2 data"
                              : "it is not compressed with bzip2");
    } else if (status != BZ_OK) {
      refuse("the bzip2 data is damaged");
    } else if (!has_input && state.avail_out == room) {
      refuse("the bzip2 data is truncated");
    }
  }
}

Bzip2Reader::Chunk Bzip2Reader::Stream::next_chunk(std::size_t bytes) {
  Chunk chunk{std::vector<std::uint8_t>(bytes)};
  state.next_out = reinterpret_cast<char*>(chunk.bytes.data());
  state.avail_out = bytes;
  try {
    unpack();
  } catch (const InputError&) {
    chunk.fault = std::current_exception();
  }
  chunk.is_last = chunk.fault || state.avail_out != 0;
  chunk.bytes.resize(bytes - state.avail_out);
  return chunk;
}

Bzip2Reader::Bzip2Reader(const std::string& path) : stream_(std::make_unique<Stream>()) {
  program_context().on_input(path);
  stream_->path = path;
  stream_->file.reset(std::fopen(path.c_str(), "rb"));
  if (!stream_->file) stream_->refuse(std::strerror(errno));
  unpack_ahead(kFirstChunkBytes);
}

Bzip2Reader::~Bzip2Reader() = default;

void Bzip2Reader::unpack_ahead(std::size_t bytes) {
  // The thread inherits the mask: signals are for the one that does the work.
  const HeldSignals held;
  // At a limit on threads, the reader unpacks it when it gets there.
  next_ = std::async(std::launch::async | std::launch::deferred, &Stream::next_chunk, stream_.get(),
                     bytes);
}

std::size_t Bzip2Reader::read(std::span<std::uint8_t> bytes) {
  for (std::size_t filled = 0;;) {
    const std::size_t count = std::min(bytes.size() - filled, chunk_.bytes.size() - taken_);
    std::copy_n(chunk_.bytes.data() + taken_, count, bytes.data() + filled);
    taken_ += count;
    filled += count;
    if (filled < bytes.size() && chunk_.fault) std::rethrow_exception(chunk_.fault);
    if (filled == bytes.size() || chunk_.is_last) return filled;
    chunk_ = next_.get();
    taken_ = 0;
    if (!chunk_.is_last) unpack_ahead(std::min(2 * chunk_.bytes.size(), kLargestChunkBytes));
  }
}

}  // namespace flitcube

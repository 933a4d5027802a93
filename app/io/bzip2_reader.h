#pragma once

#include <cstdint>
#include <exception>
#include <future>
#include <memory>
#include <span>
#include <string>
#include <vector>

namespace flitcube {

// The bytes of a bzip2 file of any length, which may be several streams end to end. A file that is
// unreadable, damaged or truncated is an InputError once reading reaches the fault. A second thread
// unpacks ahead.
class Bzip2Reader {
 public:
  explicit Bzip2Reader(const std::string& path);
  ~Bzip2Reader();

  // Fills `bytes` but at the end of the file, and returns how many it has filled.
  std::size_t read(std::span<std::uint8_t> bytes);

 private:
  struct Stream;
  struct Chunk {
    std::vector<std::uint8_t> bytes;
    // What comes after them, if the file has a fault there.
    std::exception_ptr fault;
    bool is_last = false;
  };

  void unpack_ahead(std::size_t bytes);

  std::unique_ptr<Stream> stream_;
  Chunk chunk_;
  std::size_t taken_ = 0;
  // After the stream, since its end waits for the thread that uses that.
  std::future<Chunk> next_;
};

}  // namespace flitcube

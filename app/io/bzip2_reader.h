#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <string>

namespace flitcube {

// The bytes of a bzip2 file of any length, which may be several streams end to end. A file that is
// unreadable, damaged or truncated is an InputError.
class Bzip2Reader {
 public:
  explicit Bzip2Reader(const std::string& path);
  ~Bzip2Reader();

  // Fills `bytes` but at the end of the file, and returns how many it has filled.
  std::size_t read(std::span<std::uint8_t> bytes);

 private:
  struct Stream;
  std::unique_ptr<Stream> stream_;
};

}  // namespace flitcube

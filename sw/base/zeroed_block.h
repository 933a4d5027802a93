#pragma once

#include <cstddef>
#include <cstdint>

namespace flitcube {

// Page-aligned memory that reads as zero, and costs nothing until it is touched.
class ZeroedBlock {
 public:
  // Dense blocks ask for huge pages.
  enum class Use : std::uint8_t { kDense, kSparse };

  ZeroedBlock(std::size_t bytes, Use use);
  ZeroedBlock(const ZeroedBlock&) = delete;
  ZeroedBlock& operator=(const ZeroedBlock&) = delete;
  ~ZeroedBlock();

  std::uint8_t* data() const { return data_; }

 private:
  std::size_t bytes_;
  std::uint8_t* data_ = nullptr;
};

}  // namespace flitcube

#pragma once

#include <cstdint>
#include <cstring>
#include <span>
#include <vector>

#include "sw/firmware/commands.h"

namespace flitcube {

// A command to the migration program, as the host puts it in a node's memory.
class CommandBytes {
 public:
  explicit CommandBytes(Opcode opcode) { append(opcode); }
  template <Record T>
  CommandBytes(Opcode opcode, const T& record) {
    bytes_.reserve(sizeof opcode + sizeof record);
    append(opcode);
    append(record);
  }

  template <Record T>
  void append(const T& record) {
    bytes_.resize(bytes_.size() + sizeof record);
    std::memcpy(&bytes_[bytes_.size() - sizeof record], &record, sizeof record);
  }

  std::span<const std::uint8_t> bytes() const { return bytes_; }

 private:
  std::vector<std::uint8_t> bytes_;
};

}  // namespace flitcube

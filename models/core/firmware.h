#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <span>
#include <string>
#include <vector>

#include "models/core/instruction.h"
#include "sw/base/context.h"

namespace flitcube {

inline constexpr std::uint64_t kMaxElfBytes = 64 << 20;

// An ELF file, ready for any number of cores to run.
class Firmware {
 public:
  // Throws InputError, naming the file and the cause, for what a core cannot run.
  Firmware(const std::filesystem::path& file, const Context& context);

  std::uint32_t entry() const { return entry_; }
  std::span<const std::uint8_t> rom() const { return rom_; }
  // What starts at each half-word of the ROM.
  std::span<const rv32::Instruction> code() const { return code_; }
  // Into a RAM that is zero.
  void load(std::uint8_t* ram) const;
  // Such as "0x00010234 (main+0x1c)".
  std::string describe(std::uint32_t address) const;

 private:
  void read(std::string& bytes);
  void add_segment(std::uint32_t address, std::span<const char> content, std::uint32_t bytes);

  std::uint32_t entry_ = 0;
  std::vector<std::uint8_t> rom_;
  std::vector<rv32::Instruction> code_;
  // By their offsets in the RAM.
  std::map<std::uint32_t, std::vector<std::uint8_t>> data_;
  std::map<std::uint32_t, std::string> symbols_;
};

// The ELF file of sw/firmware. It is built on first use, and cached.
std::filesystem::path shipped_firmware(const Context& context);

}  // namespace flitcube

#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <string>

#include "models/core/firmware.h"
#include "sw/base/types.h"

namespace flitcube::rv32 {

// The node's registers and its interrupt, as a core reaches them. Registers go by their number.
class Bus {
 public:
  // Whether using it acts on the rest of the node, or depends on that.
  virtual bool is_timed(unsigned number) const = 0;
  // These throw InputError for what the register does not take.
  virtual std::uint32_t read_register(unsigned number, Cycle cycle) = 0;
  virtual void write_register(unsigned number, std::uint32_t value) = 0;
  virtual bool has_interrupt() const = 0;

 protected:
  ~Bus() = default;
};

// An RV32IMC core in machine mode, with one external interrupt. Any exception stops it.
//
// It runs ahead of the fabric's clock until an instruction needs the rest of the node. While it
// could take an interrupt, each instruction does.
class Core {
 public:
  enum class Stop : std::uint8_t {
    // Call run() again in cycle().
    kAhead,
    // Call run() again once there is an interrupt.
    kAsleep,
    kOutOfInstructions,
    kTrapped,
  };

  // `ram` is FLITCUBE_RAM_BYTES of zeros. The first four must outlive the core.
  Core(const Firmware& firmware, Bus& bus, std::uint8_t* ram, std::span<std::uint8_t> memory,
       Cycle reset);

  // Stops at the latest once instructions() has reached `limit`.
  Stop run(Cycle now, std::uint64_t limit);

  // The cycle and the address of its next instruction.
  Cycle cycle() const { return cycle_; }
  std::uint32_t pc() const { return pc_; }
  std::uint64_t instructions() const { return instructions_; }
  Cycle cycles_awake() const { return cycle_ - cycles_asleep_; }
  bool is_asleep() const { return is_asleep_; }
  const std::string& trap() const { return trap_; }

 private:
  Stop run_until_stopped(Cycle now, std::uint64_t limit);
  // Null if those bytes are neither in the RAM nor in the node's memory.
  std::uint8_t* writable(std::uint32_t address, unsigned bytes) const;
  // These three return false if the instruction must wait for the fabric's clock.
  template <typename T>
  bool load(const Instruction& it, Cycle now);
  template <typename T>
  bool store(const Instruction& it, Cycle now);
  bool access_register(const Instruction& it, std::uint32_t address, Cycle now);
  void access_csr(const Instruction& it);
  bool is_woken() const;
  bool takes_interrupts() const;
  void enter_handler();

  const Firmware& firmware_;
  Bus& bus_;
  std::uint8_t* ram_;
  std::span<std::uint8_t> memory_;

  std::array<std::uint32_t, kDiscard + 1> x_{};
  std::uint32_t pc_;
  Cycle cycle_;
  Cycle cycles_asleep_;
  bool is_asleep_ = false;
  std::uint64_t instructions_ = 0;
  std::uint32_t mstatus_ = 0;
  std::uint32_t mie_ = 0;
  std::uint32_t mtvec_ = 0;
  std::uint32_t mscratch_ = 0;
  std::uint32_t mepc_ = 0;
  std::uint32_t mcause_ = 0;
  std::string trap_;
};

}  // namespace flitcube::rv32

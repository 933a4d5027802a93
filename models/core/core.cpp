#include "models/core/core.h"

#include <fmt/format.h>

#include <cstring>
#include <utility>

#include "sw/base/input_error.h"
#include "sw/firmware/registers.h"

namespace flitcube::rv32 {
namespace {

// Beyond the one cycle that every instruction takes. They are like lowRISC's Ibex with two stages
// and its fast multiplier, on memory without wait states.
constexpr Cycle kAccessCycles = 1;
constexpr Cycle kMisalignedCycles = 1;
constexpr Cycle kJumpCycles = 1;
constexpr Cycle kTakenBranchCycles = 2;
constexpr Cycle kMultiplyCycles = 2;
constexpr Cycle kHighMultiplyCycles = 3;
constexpr Cycle kDivideCycles = 37;
constexpr Cycle kInterruptCycles = 2;

constexpr std::uint32_t kInterruptsOn = 1 << 3;
constexpr std::uint32_t kInterruptsWereOn = 1 << 7;
constexpr std::uint32_t kExternalCause = 11;
constexpr std::uint32_t kExternalInterrupt = 1 << kExternalCause;

std::int64_t with_sign(std::uint32_t value) { return static_cast<std::int32_t>(value); }

Cycle access_cycles(std::uint32_t address, unsigned bytes) {
  return kAccessCycles + (address % 4 + bytes > 4 ? kMisalignedCycles : 0);
}

[[noreturn]] void refuse_access(const char* what, std::uint32_t address) {
  throw InputError(fmt::format("it cannot {} the address {:#010x}", what, address));
}

}  // namespace

Core::Core(const Firmware& firmware, Bus& bus, std::uint8_t* ram, std::span<std::uint8_t> memory,
           Cycle reset)
    : firmware_(firmware),
      bus_(bus),
      ram_(ram),
      memory_(memory),
      pc_(firmware.entry()),
      cycle_(reset),
      cycles_asleep_(reset) {
  firmware.load(ram);
}

Core::Stop Core::run(Cycle now, std::uint64_t limit) {
  if (is_asleep_) {
    if (!is_woken()) return Stop::kAsleep;
    is_asleep_ = false;
    cycles_asleep_ += now - cycle_;
    // The `wfi` ends here.
    cycle_ = now + 1;
  }
  try {
    return run_until_stopped(now, limit);
  } catch (const InputError& cause) {
    trap_ = cause.what();
    return Stop::kTrapped;
  }
}

std::uint8_t* Core::writable(std::uint32_t address, unsigned bytes) const {
  if (const std::uint32_t at = address - FLITCUBE_RAM_START; at <= FLITCUBE_RAM_BYTES - bytes) {
    return ram_ + at;
  }
  const std::uint64_t at = address - FLITCUBE_MEMORY_START;
  return at + bytes <= memory_.size() ? &memory_[at] : nullptr;
}

template <typename T>
[[gnu::always_inline]] inline bool Core::load(const Instruction& it, Cycle now) {
  const std::uint32_t address = x_[it.rs1] + it.immediate;
  const std::uint8_t* from = writable(address, sizeof(T));
  if (from == nullptr) [[unlikely]] {
    if (address >= FLITCUBE_REGISTERS_START) return access_register(it, address, now);
    const std::uint64_t at = address - FLITCUBE_ROM_START;
    if (at + sizeof(T) > firmware_.rom().size()) refuse_access("read", address);
    from = &firmware_.rom()[at];
  }
  T value;
  std::memcpy(&value, from, sizeof value);
  // NOLINTNEXTLINE(bugprone-signed-char-misuse): `lb` extends the sign.
  x_[it.rd] = static_cast<std::uint32_t>(value);
  cycle_ += access_cycles(address, sizeof value);
  return true;
}

template <typename T>
[[gnu::always_inline]] inline bool Core::store(const Instruction& it, Cycle now) {
  const std::uint32_t address = x_[it.rs1] + it.immediate;
  std::uint8_t* const to = writable(address, sizeof(T));
  if (to == nullptr) [[unlikely]] {
    if (address < FLITCUBE_REGISTERS_START) refuse_access("write", address);
    return access_register(it, address, now);
  }
  const auto value = static_cast<T>(x_[it.rs2]);
  std::memcpy(to, &value, sizeof value);
  cycle_ += access_cycles(address, sizeof value);
  return true;
}

bool Core::access_register(const Instruction& it, std::uint32_t address, Cycle now) {
  if (address % 4 != 0 || (it.op != Op::kLw && it.op != Op::kSw)) {
    throw InputError("the node's registers take only whole words");
  }
  const unsigned number = (address - FLITCUBE_REGISTERS_START) / 4;
  if (cycle_ > now && bus_.is_timed(number)) return false;
  if (it.op == Op::kLw) {
    x_[it.rd] = bus_.read_register(number, cycle_);
  } else {
    bus_.write_register(number, x_[it.rs2]);
  }
  cycle_ += kAccessCycles;
  return true;
}

void Core::access_csr(const Instruction& it) {
  const std::uint32_t operand = x_[it.rs1] + it.rs2;
  const auto use = [&](std::uint32_t& csr, std::uint32_t writable_bits) {
    const std::uint32_t old = csr;
    const std::uint32_t changed = it.op == Op::kCsrrs ? old | operand : old & ~operand;
    csr = (it.op == Op::kCsrrw ? operand : changed) & writable_bits;
    x_[it.rd] = old;
  };
  const auto read = [&](std::uint64_t value) {
    if (it.op == Op::kCsrrw || it.rs1 != 0 || it.rs2 != 0) {
      throw InputError(fmt::format("the CSR {:#x} can only be read", it.immediate));
    }
    x_[it.rd] = static_cast<std::uint32_t>(value);
  };
  // A counter's high word is 0x80 after its low one.
  const unsigned shift = (it.immediate & 0x80) != 0 ? 32 : 0;
  // clang-format off
  switch (it.immediate) {
    case 0x300: return use(mstatus_, kInterruptsOn | kInterruptsWereOn);
    case 0x304: return use(mie_, kExternalInterrupt);
    case 0x305: return use(mtvec_, ~3U);
    case 0x340: return use(mscratch_, ~0U);
    case 0x341: return use(mepc_, ~1U);
    case 0x342: return use(mcause_, ~0U);
    case 0x344: return read(bus_.has_interrupt() ? kExternalInterrupt : 0);
    case 0xB00: case 0xB80: case 0xC00: case 0xC80: return read(cycles_awake() >> shift);
    case 0xB02: case 0xB82: case 0xC02: case 0xC82: return read(instructions_ >> shift);
    case 0xF14: return read(0);
    default: throw InputError(fmt::format("the core has no CSR {:#x}", it.immediate));
  }
  // clang-format on
}

bool Core::is_woken() const { return mie_ != 0 && bus_.has_interrupt(); }

bool Core::takes_interrupts() const { return (mstatus_ & kInterruptsOn) != 0 && mie_ != 0; }

void Core::enter_handler() {
  mepc_ = pc_;
  mcause_ = 1U << 31 | kExternalCause;
  mstatus_ = kInterruptsWereOn;
  pc_ = mtvec_;
  cycle_ += kInterruptCycles;
}

Core::Stop Core::run_until_stopped(Cycle now, std::uint64_t limit) {
  using enum Op;
  const std::span<const Instruction> code = firmware_.code();
  for (; instructions_ < limit; ++instructions_, ++cycle_) {
    if (takes_interrupts()) [[unlikely]] {
      if (cycle_ > now) return Stop::kAhead;
      if (bus_.has_interrupt()) enter_handler();
    }
    const std::size_t at = (pc_ - FLITCUBE_ROM_START) / 2;
    if (at >= code.size()) throw InputError("there is no code there");
    const Instruction& it = code[at];
    const std::uint32_t a = x_[it.rs1];
    const std::uint32_t b = x_[it.rs2];
    const std::uint32_t operand = b + it.immediate;
    std::uint32_t next = pc_ + it.bytes;
    bool is_done = true;
    const auto set = [&](std::uint64_t value, Cycle more = 0) {
      x_[it.rd] = static_cast<std::uint32_t>(value);
      cycle_ += more;
    };
    const auto jump = [&](std::uint32_t target) { set(std::exchange(next, target), kJumpCycles); };
    const auto branch = [&](bool is_taken) {
      if (!is_taken) return;
      next = pc_ + it.immediate;
      cycle_ += kTakenBranchCycles;
    };
    // clang-format off
    switch (it.op) {
      case kAuipc: set(pc_ + it.immediate); break;
      case kJal: jump(pc_ + it.immediate); break;
      case kJalr: jump((a + it.immediate) & ~1U); break;
      case kBeq: branch(a == b); break;
      case kBne: branch(a != b); break;
      case kBlt: branch(with_sign(a) < with_sign(b)); break;
      case kBge: branch(with_sign(a) >= with_sign(b)); break;
      case kBltu: branch(a < b); break;
      case kBgeu: branch(a >= b); break;
      case kLb: is_done = load<std::int8_t>(it, now); break;
      case kLh: is_done = load<std::int16_t>(it, now); break;
      case kLw: is_done = load<std::uint32_t>(it, now); break;
      case kLbu: is_done = load<std::uint8_t>(it, now); break;
      case kLhu: is_done = load<std::uint16_t>(it, now); break;
      case kSb: is_done = store<std::uint8_t>(it, now); break;
      case kSh: is_done = store<std::uint16_t>(it, now); break;
      case kSw: is_done = store<std::uint32_t>(it, now); break;
      case kAdd: set(a + operand); break;
      case kSub: set(a - operand); break;
      case kSll: set(a << operand % 32); break;
      case kSrl: set(a >> operand % 32); break;
      case kSra: set(with_sign(a) >> operand % 32); break;
      case kSlt: set(with_sign(a) < with_sign(operand) ? 1 : 0); break;
      case kSltu: set(a < operand ? 1 : 0); break;
      case kXor: set(a ^ operand); break;
      case kOr: set(a | operand); break;
      case kAnd: set(a & operand); break;
      case kMul: set(std::uint64_t{a} * b, kMultiplyCycles); break;
      case kMulh: set(with_sign(a) * with_sign(b) >> 32, kHighMultiplyCycles); break;
      case kMulhsu: set(with_sign(a) * b >> 32, kHighMultiplyCycles); break;
      case kMulhu: set(std::uint64_t{a} * b >> 32, kHighMultiplyCycles); break;
      case kDiv: set(b == 0 ? -1 : with_sign(a) / with_sign(b), kDivideCycles); break;
      case kDivu: set(b == 0 ? ~0U : a / b, kDivideCycles); break;
      case kRem: set(b == 0 ? a : with_sign(a) % with_sign(b), kDivideCycles); break;
      case kRemu: set(b == 0 ? a : a % b, kDivideCycles); break;
      case kEcall: throw InputError("it ran `ecall`");
      case kEbreak: throw InputError("it ran `ebreak`");
      case kIllegal: throw InputError("that is no instruction of RV32IMC");
      // clang-format on
      case kMret:
        mstatus_ = kInterruptsWereOn | ((mstatus_ & kInterruptsWereOn) != 0 ? kInterruptsOn : 0);
        jump(mepc_);
        break;
      case kWfi:
        // Only the firmware ends an interrupt, so one that is there now will still be there then.
        if (is_woken()) break;
        if (cycle_ > now) return Stop::kAhead;
        pc_ = next;
        ++instructions_;
        is_asleep_ = true;
        return Stop::kAsleep;
      case kCsrrw:
      case kCsrrs:
      case kCsrrc:
        if (cycle_ > now) return Stop::kAhead;
        access_csr(it);
        break;
    }
    if (!is_done) return Stop::kAhead;
    pc_ = next;
  }
  return Stop::kOutOfInstructions;
}

}  // namespace flitcube::rv32

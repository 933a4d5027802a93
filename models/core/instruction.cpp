// The encodings are those of the RISC-V unprivileged specification.
#include "models/core/instruction.h"

#include <array>
#include <initializer_list>

namespace flitcube::rv32 {
namespace {

using enum Op;
using ByFunct3 = std::array<Op, 8>;

constexpr unsigned kReturnAddress = 1;
constexpr unsigned kStackPointer = 2;

constexpr ByFunct3 kBranches{kBeq, kBne, kIllegal, kIllegal, kBlt, kBge, kBltu, kBgeu};
constexpr ByFunct3 kLoads{kLb, kLh, kLw, kIllegal, kLbu, kLhu};
constexpr ByFunct3 kStores{kSb, kSh, kSw};
constexpr ByFunct3 kArithmetic{kAdd, kSll, kSlt, kSltu, kXor, kSrl, kOr, kAnd};
constexpr ByFunct3 kAlternates{kSub, kIllegal, kIllegal, kIllegal, kIllegal, kSra};
constexpr ByFunct3 kProducts{kMul, kMulh, kMulhsu, kMulhu, kDiv, kDivu, kRem, kRemu};
constexpr ByFunct3 kCsrs{kIllegal, kCsrrw, kCsrrs, kCsrrc, kIllegal, kCsrrw, kCsrrs, kCsrrc};

struct Bits {
  struct Range {
    unsigned high;
    unsigned low = high;
  };

  std::uint32_t operator()(unsigned high, unsigned low) const {
    return word >> low & ((2U << (high - low)) - 1);
  }
  // The ranges side by side, the first one highest.
  std::uint32_t joined(std::initializer_list<Range> ranges) const {
    std::uint32_t value = 0;
    for (const auto [high, low] : ranges) value = value << (high - low + 1) | (*this)(high, low);
    return value;
  }
  std::uint32_t with_sign(std::initializer_list<Range> ranges) const {
    unsigned width = 0;
    for (const auto [high, low] : ranges) width += high - low + 1;
    const std::uint32_t sign = 1U << (width - 1);
    return (joined(ranges) ^ sign) - sign;
  }

  std::uint32_t word;
};

Instruction make(Op op, unsigned rd, unsigned rs1, unsigned rs2, std::uint32_t immediate = 0) {
  return {op, rd == 0 ? kDiscard : static_cast<std::uint8_t>(rd), static_cast<std::uint8_t>(rs1),
          static_cast<std::uint8_t>(rs2), immediate};
}

Op arithmetic(unsigned funct7, unsigned funct3) {
  if (funct7 == 0) return kArithmetic[funct3];
  return funct7 == 0x20 ? kAlternates[funct3] : kIllegal;
}

Instruction decode_system(Bits bits) {
  switch (bits.word) {
    case 0x00000073:
      return {kEcall};
    case 0x00100073:
      return {kEbreak};
    case 0x30200073:
      return {kMret};
    case 0x10500073:
      return {kWfi};
    default:
      const bool is_immediate = bits(14, 14) != 0;
      return make(kCsrs[bits(14, 12)], bits(11, 7), is_immediate ? 0 : bits(19, 15),
                  is_immediate ? bits(19, 15) : 0, bits(31, 20));
  }
}

Instruction decode_full(Bits bits) {
  const unsigned rd = bits(11, 7);
  const unsigned rs1 = bits(19, 15);
  const unsigned rs2 = bits(24, 20);
  const unsigned funct3 = bits(14, 12);
  const unsigned funct7 = bits(31, 25);
  const std::uint32_t immediate = bits.with_sign({{31, 20}});
  switch (bits(6, 0)) {
    case 0x37:
      return make(kAdd, rd, 0, 0, bits(31, 12) << 12);
    case 0x17:
      return make(kAuipc, rd, 0, 0, bits(31, 12) << 12);
    case 0x6F:
      return make(kJal, rd, 0, 0, bits.with_sign({{31}, {19, 12}, {20}, {30, 21}}) << 1);
    case 0x67:
      return make(funct3 == 0 ? kJalr : kIllegal, rd, rs1, 0, immediate);
    case 0x63:
      return make(kBranches[funct3], 0, rs1, rs2,
                  bits.with_sign({{31}, {7}, {30, 25}, {11, 8}}) << 1);
    case 0x03:
      return make(kLoads[funct3], rd, rs1, 0, immediate);
    case 0x23:
      return make(kStores[funct3], 0, rs1, rs2, bits.with_sign({{31, 25}, {11, 7}}));
    case 0x13:
      // Shifts have their amount in the place of rs2.
      if (funct3 % 4 == 1) return make(arithmetic(funct7, funct3), rd, rs1, 0, rs2);
      return make(kArithmetic[funct3], rd, rs1, 0, immediate);
    case 0x33:
      return make(funct7 == 1 ? kProducts[funct3] : arithmetic(funct7, funct3), rd, rs1, rs2);
    case 0x0F:
      // With no cache and no store buffer, a fence has nothing to wait for.
      return {funct3 <= 1 ? kAdd : kIllegal};
    case 0x73:
      return decode_system(bits);
    default:
      return {};
  }
}

Instruction decode_compressed_arithmetic(Bits bits) {
  const unsigned rd = 8 + bits(9, 7);
  const unsigned kind = bits(11, 10);
  if (kind == 2) return make(kAnd, rd, rd, 0, bits.with_sign({{12}, {6, 2}}));
  if (bits(12, 12) != 0) return {};
  if (kind < 2) return make(kind == 0 ? kSrl : kSra, rd, rd, 0, bits(6, 2));
  return make(std::array{kSub, kXor, kOr, kAnd}[bits(6, 5)], rd, rd, 8 + bits(4, 2));
}

Instruction decode_compressed_move_or_jump(Bits bits) {
  const unsigned rd = bits(11, 7);
  const unsigned rs2 = bits(6, 2);
  const bool is_second = bits(12, 12) != 0;
  if (rs2 != 0) return make(kAdd, rd, is_second ? rd : 0, rs2);
  if (rd == 0) return {is_second ? kEbreak : kIllegal};
  return make(kJalr, is_second ? kReturnAddress : 0, rd, 0);
}

Instruction decode_compressed(Bits bits) {
  const unsigned rd = bits(11, 7);
  const unsigned upper = 8 + bits(9, 7);
  const unsigned lower = 8 + bits(4, 2);
  const std::uint32_t small = bits.with_sign({{12}, {6, 2}});
  const auto unless_zero = [](const Instruction& it) {
    return it.immediate != 0 ? it : Instruction{};
  };
  // In octal: the quadrant, and funct3.
  switch (const unsigned code = bits.joined({{1, 0}, {15, 13}})) {
    case 000:
      return unless_zero(
          make(kAdd, lower, kStackPointer, 0, bits.joined({{10, 7}, {12, 11}, {5}, {6}}) << 2));
    case 002:
      return make(kLw, lower, upper, 0, bits.joined({{5}, {12, 10}, {6}}) << 2);
    case 006:
      return make(kSw, 0, upper, lower, bits.joined({{5}, {12, 10}, {6}}) << 2);
    case 010:
      return make(kAdd, rd, rd, 0, small);
    case 011:
    case 015:
      return make(kJal, code == 011 ? kReturnAddress : 0, 0, 0,
                  bits.with_sign({{12}, {8}, {10, 9}, {6}, {7}, {2}, {11}, {5, 3}}) << 1);
    case 012:
      return make(kAdd, rd, 0, 0, small);
    case 013:
      if (rd != kStackPointer) return unless_zero(make(kAdd, rd, 0, 0, small << 12));
      return unless_zero(make(kAdd, rd, rd, 0, bits.with_sign({{12}, {4, 3}, {5}, {2}, {6}}) << 4));
    case 014:
      return decode_compressed_arithmetic(bits);
    case 016:
    case 017:
      return make(code == 016 ? kBeq : kBne, 0, upper, 0,
                  bits.with_sign({{12}, {6, 5}, {2}, {11, 10}, {4, 3}}) << 1);
    case 020:
      return make(bits(12, 12) == 0 ? kSll : kIllegal, rd, rd, 0, bits(6, 2));
    case 022:
      return make(rd != 0 ? kLw : kIllegal, rd, kStackPointer, 0,
                  bits.joined({{3, 2}, {12}, {6, 4}}) << 2);
    case 024:
      return decode_compressed_move_or_jump(bits);
    case 026:
      return make(kSw, 0, kStackPointer, bits(6, 2), bits.joined({{8, 7}, {12, 9}}) << 2);
    default:
      return {};
  }
}

}  // namespace

Instruction decode(std::uint32_t word) {
  if (word % 4 == 3) return decode_full({word});
  Instruction instruction = decode_compressed({word});
  instruction.bytes = 2;
  return instruction;
}

}  // namespace flitcube::rv32

#pragma once

#include <cstdint>

namespace flitcube::rv32 {

// RV32IM and the machine mode's few. A compressed instruction decodes to the one that it stands
// for.
// clang-format off
enum class Op : std::uint8_t {
  kIllegal,
  kAuipc, kJal, kJalr,
  kBeq, kBne, kBlt, kBge, kBltu, kBgeu,
  kLb, kLh, kLw, kLbu, kLhu, kSb, kSh, kSw,
  kAdd, kSll, kSlt, kSltu, kXor, kSrl, kOr, kAnd, kSub, kSra,
  kMul, kMulh, kMulhsu, kMulhu, kDiv, kDivu, kRem, kRemu,
  kEcall, kEbreak, kMret, kWfi, kCsrrw, kCsrrs, kCsrrc,
};
// clang-format on

// What is written to x0 goes here, so that x0 stays 0 without a test.
inline constexpr std::uint8_t kDiscard = 32;

// The second operand of arithmetic is x[rs2] + immediate. One of the two is always 0, so `addi`,
// `lui` and `add` are all kAdd. The operand of a CSR instruction is x[rs1] + rs2.
struct Instruction {
  Op op = Op::kIllegal;
  std::uint8_t rd = kDiscard;
  std::uint8_t rs1 = 0;
  std::uint8_t rs2 = 0;
  std::uint32_t immediate = 0;
  std::uint8_t bytes = 4;
};

// Of a compressed instruction, only the low half counts.
Instruction decode(std::uint32_t word);

}  // namespace flitcube::rv32

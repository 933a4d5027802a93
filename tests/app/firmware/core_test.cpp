#include "models/core/core.h"

#include <array>
#include <cstring>
#include <set>

#include "sw/base/files.h"
#include "sw/firmware/registers.h"
#include "tests/app/firmware/on_cores.h"
#include "tests/support/random_config.h"
#include "tests/support/refusal.h"

namespace flitcube {
namespace {

struct NoBus final : rv32::Bus {
  bool is_timed(unsigned /*number*/) const override { return false; }
  std::uint32_t read_register(unsigned /*number*/, Cycle /*cycle*/) override { return 0; }
  void write_register(unsigned /*number*/, std::uint32_t /*value*/) override {}
  bool has_interrupt() const override { return false; }
};

// Runs a file until it traps.
struct LoneCore {
  explicit LoneCore(const std::string& elf) : firmware(elf, kNoContext) {
    EXPECT_EQ(core.run(0, 10'000'000), rv32::Core::Stop::kTrapped);
  }

  Firmware firmware;
  NoBus bus;
  std::string ram = std::string(FLITCUBE_RAM_BYTES, 0);
  rv32::Core core{firmware, bus, reinterpret_cast<std::uint8_t*>(ram.data()), {}, 0};
};

// Every instruction of RV32IMC but the system's. The assembler encodes them, not we. `sp` points to
// the data, and x31 to a log of each result. Of the operands, @ is the target and R any register; #
// and C are the same among those of compressed instructions.
constexpr auto kForms = std::to_array<std::string_view>(
    {"lui @,{upper}",
     "auipc @,{upper}",
     "addi @,R,{i12}",
     "slti @,R,{i12}",
     "sltiu @,R,{i12}",
     "xori @,R,{i12}",
     "ori @,R,{i12}",
     "andi @,R,{i12}",
     "slli @,R,{shift}",
     "srli @,R,{shift}",
     "srai @,R,{shift}",
     "add @,R,R",
     "sub @,R,R",
     "sll @,R,R",
     "slt @,R,R",
     "sltu @,R,R",
     "xor @,R,R",
     "srl @,R,R",
     "sra @,R,R",
     "or @,R,R",
     "and @,R,R",
     "mul @,R,R",
     "mulh @,R,R",
     "mulhsu @,R,R",
     "mulhu @,R,R",
     "div @,R,R",
     "divu @,R,R",
     "rem @,R,R",
     "remu @,R,R",
     "lb @,{i12}(sp)",
     "lh @,{i12}(sp)",
     "lw @,{i12}(sp)",
     "lbu @,{i12}(sp)",
     "lhu @,{i12}(sp)",
     "sb R,{i12}(sp)",
     "sh R,{i12}(sp)",
     "sw R,{i12}(sp)",
     "fence",
     "fence.i",
     "beq R,R,1f;{gap};1:",
     "bne R,R,1f;{gap};1:",
     "blt R,R,1f;{gap};1:",
     "bge R,R,1f;{gap};1:",
     "bltu R,R,1f;{gap};1:",
     "bgeu R,R,1f;{gap};1:",
     "jal @,1f;{gap};1:",
     "j 2f;1:j 3f;{gap};2:jal @,1b;3:",
     "j 2f;1:j 3f;{gap};2:bgeu R,R,1b;3:",
     "la x5,1f-({i12})+1;jalr @,{i12}(x5);{gap};1:",
     "c.nop",
     "c.addi #,{i6}",
     "c.li #,{i6}",
     "c.lui #,{nonzero}",
     "c.lui #,0x100000-{nonzero}",
     "c.slli #,{nonzero}",
     "c.srli #,{nonzero}",
     "c.srai #,{nonzero}",
     "c.andi #,{i6}",
     "c.mv #,C",
     "c.add #,C",
     "c.sub #,C",
     "c.xor #,C",
     "c.or #,C",
     "c.and #,C",
     "c.addi4spn #,sp,32*{nonzero}+4*({shift}&7)",
     "c.addi16sp sp,16*{nonzero};mv @,sp;c.addi16sp sp,-16*{nonzero}",
     "mv x9,sp;c.lw #,4*{shift}(x9)",
     "mv x9,sp;c.sw C,4*{shift}(x9)",
     "c.lwsp #,4*({i6}+32)(sp)",
     "c.swsp R,4*({i6}+32)(sp)",
     "c.beqz C,1f;{gap};1:",
     "c.bnez C,1f;{gap};1:",
     "j 2f;1:j 3f;{gap};2:c.bnez C,1b;3:",
     "c.j 1f;.skip 64*{shift};1:",
     "j 2f;1:j 3f;{gap};2:c.j 1b;3:",
     "c.jal 1f;{gap};1:mv @,ra",
     "la x5,1f;c.jr x5;{gap};1:",
     "la x5,1f;c.jalr x5;{gap};1:mv @,ra"});

constexpr std::size_t kDataBytes = 4104;
constexpr std::size_t kRounds = 25;
constexpr std::size_t kLoggedBytes = kDataBytes + 4 * kRounds * kForms.size();

std::string random_instruction(std::string_view form, Random& random) {
  const auto any = [&] {
    return one_of<std::uint64_t>(random, {0, 1, 3 + random.below(28), 8 + random.below(8)});
  };
  const std::uint64_t target = form.find('#') != form.npos ? 8 + random.below(8) : any();
  std::string text;
  for (const char letter : form) {
    if (letter == '@' || letter == '#') {
      text += fmt::format("x{}", target);
    } else if (letter == 'R' || letter == 'C') {
      text += fmt::format("x{}", letter == 'R' ? any() : 8 + random.below(8));
    } else {
      text += letter;
    }
  }
  const std::string gap =
      fmt::format(".option push;.option rvc\n.rept {}\nc.addi x15,1\n.endr\n.option pop",
                  1 + random.below(100));
  text = fmt::format(fmt::runtime(text), fmt::arg("upper", random.below(1 << 20)),
                     fmt::arg("i12", static_cast<int>(random.below(4096)) - 2048),
                     fmt::arg("i6", static_cast<int>(random.below(64)) - 32),
                     fmt::arg("shift", random.below(32)), fmt::arg("nonzero", 1 + random.below(31)),
                     fmt::arg("gap", gap));
  // Left alone, the assembler compresses what it can.
  const bool is_full = form.find("c.") == form.npos && random.chance(0.7);
  if (is_full) text = fmt::format(".option push;.option norvc;{};.option pop", text);
  return fmt::format("{}\nadd x30,x{},x15;sw x30,(x31);addi x31,x31,4\n", text, target);
}

// It ends by writing its data and its log to stdout, where Linux lets it.
std::string random_program(Random& random) {
  std::string code = fmt::format(".option norelax\nla sp,data+2048\nla x31,data+{}\n", kDataBytes);
  for (unsigned index = 3; index < 31; ++index) code += fmt::format("li x{},0\n", index);
  code += "li x1,0\n";
  for (std::size_t round = 0; round < kRounds; ++round) {
    for (const std::string_view form : kForms) {
      const auto value =
          one_of<std::uint64_t>(random, {0, 1, 0xFFFFFFFF, 0x80000000, 0x7FFFFFFF,
                                         random.below(1ULL << 32), random.below(1ULL << 32)});
      code += fmt::format("li x{},{}\n", 8 + random.below(8), value);
      code += random_instruction(form, random);
    }
  }
  code += fmt::format("li a0,1;la a1,data;li a2,{};li a7,64;ecall\nli a0,0;li a7,93;ecall\n",
                      kLoggedBytes);
  code += ".data\ndata:\n";
  for (std::size_t at = 0; at < kDataBytes; at += 8)
    code += fmt::format(".quad {}\n", random.next());
  return code + fmt::format(".skip {}\n", kLoggedBytes - kDataBytes);
}

using Rv32 = OnCores;

TEST_F(Rv32, EqualsQemuOnRandomPrograms) {
  constexpr std::size_t kDataAt = 0x7C00;
  for (std::uint64_t seed = 0; seed < 12; ++seed) {
    Random random(seed);
    const std::string elf = assemble(random_program(random));
    const ProgramResult qemu = Process({"qemu-riscv32", elf}).wait();
    ASSERT_EQ(qemu.out.size(), kLoggedBytes) << qemu.err;
    const LoneCore ours(elf);
    ASSERT_EQ(ours.core.trap(), "it ran `ecall`");
    const auto differs = std::mismatch(qemu.out.begin(), qemu.out.end(), &ours.ram[kDataAt]).first;
    EXPECT_EQ(differs - qemu.out.begin(), kLoggedBytes) << "seed " << seed;
  }
}

TEST_F(Rv32, TakesTheCyclesThatTheManualGives) {
  const auto cycles_of = [&](const std::string& code) {
    return LoneCore(assemble("lui sp,0x101\n" + code + "\nebreak")).core.cycles_awake() - 1;
  };
  for (const auto& [code, cycles] :
       std::initializer_list<std::pair<std::string, Cycle>>{{"add a0,a0,a1", 1},
                                                            {"lw a0,4(sp)", 2},
                                                            {"sb a0,3(sp)", 2},
                                                            {"sw a0,2(sp)", 3},
                                                            {"bnez x0,1f;1:", 1},
                                                            {"beqz x0,1f;1:", 3},
                                                            {"j 1f;1:", 2},
                                                            {"mul a0,a0,a0", 3},
                                                            {"mulh a0,a0,a0", 4},
                                                            {"rem a0,a0,sp", 38}}) {
    EXPECT_EQ(cycles_of(code), cycles) << code;
  }
}

TEST_F(Rv32, TrapsOnWhatItCannotDo) {
  for (const auto& [code, cause] : std::initializer_list<std::pair<std::string, std::string>>{
           {"lw a0,0(x0)", "cannot read the address 0x00000000"},
           {"la a0,_start;sw a0,(a0)", "cannot write the address 0x00010000"},
           {"lui a0,0x110;lw a0,-2(a0)", "cannot read the address 0x0010fffe"},
           {"lb a0,-256(x0)", "only whole words"},
           {".half 0,0", "no instruction"},
           {".word 0x00002007", "no instruction"},
           {"jr x0", "no code there"},
           {"nop", "no code there"},
           {"csrr a0,0x7c0", "no CSR 0x7c0"},
           {"csrw cycle,a0", "can only be read"}}) {
    EXPECT_THAT(LoneCore(assemble(code)).core.trap(), testing::HasSubstr(cause)) << code;
  }
}

TEST_F(Rv32, RefusesADamagedFileOrRunsItWithoutHarm) {
  const std::string whole =
      read_file(assemble("li a0,1;ebreak\n.data\n.word 5"), kMaxElfBytes, kNoContext);
  const auto refusal_of = [&](const std::string& bytes) -> std::string {
    try {
      const Firmware firmware(folder_.write("bad.elf", bytes), kNoContext);
      std::vector<std::uint8_t> ram(FLITCUBE_RAM_BYTES);
      NoBus bus;
      rv32::Core core(firmware, bus, ram.data(), {}, 0);
      core.run(0, 1000);
      EXPECT_THAT(firmware.describe(core.pc()), testing::StartsWith("0x"));
      return "";
    } catch (const InputError& error) {
      return error.what();
    }
  };
  EXPECT_EQ(refusal_of(whole), "");
  EXPECT_THAT(refusal_of(""), testing::EndsWith("bad.elf: it is no ELF file"));
  EXPECT_THAT(refusal_of(whole.substr(0, 1000)), testing::HasSubstr("cut short"));
  EXPECT_REFUSED(Firmware("/bin/sh", kNoContext), "not for 32-bit RISC-V");
  EXPECT_THAT(refusal_of(std::string(whole).replace(24, 4, "far!")),
              testing::HasSubstr("entry point"));
  Random random(1);
  std::set<std::string> causes;
  for (int trial = 0; trial < 2000; ++trial) {
    std::string bytes = whole;
    for (int change = 0; change < 3; ++change) {
      const std::size_t at =
          random.chance(0.5) ? random.below(160) : bytes.size() - 1 - random.below(600);
      bytes[at] = static_cast<char>(one_of<std::uint64_t>(random, {0, 255, random.below(256)}));
    }
    causes.insert(refusal_of(bytes));
  }
  EXPECT_GT(causes.size(), 6);
}

TEST(Registers, AreInTheManualAsTheyAreDeclared) {
  std::string table;
#define FLITCUBE_REGISTER(name, access, meaning) \
  table +=                                       \
      fmt::format("| {:#04x} | `" #name "` | " #access " | {} |\n", 4 * FLITCUBE_##name, meaning);
#include "sw/firmware/registers.inc"
#undef FLITCUBE_REGISTER
  EXPECT_NE(read_file(source_path("docs/reference/registers.md"), 1 << 20, kNoContext).find(table),
            std::string::npos)
      << "docs/reference/registers.md must have:\n"
      << table;
}

}  // namespace
}  // namespace flitcube

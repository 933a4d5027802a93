#pragma once

#include <fmt/format.h>

#include "tests/app/experiments/experiment_files.h"

namespace flitcube {

class OnCores : public ExperimentFiles {
 protected:
  // Assembly, with no run-time.
  std::string assemble(const std::string& code) const {
    std::string elf = folder_.path("bare.elf");
    const ProgramResult made =
        Process({"riscv64-unknown-elf-g++", "-march=rv32imc", "-misa-spec=2.2", "-mabi=ilp32",
                 "-nostdlib", "-T", source_path("sw/firmware/rv32/firmware.ld"),
                 folder_.write("bare.s",
                               ".global _start\n.type _start, @function\n_start:\n" + code + "\n"),
                 "-o", elf})
            .wait();
    EXPECT_EQ(made.status, 0) << made.err;
    return elf;
  }

  // As the manual says to.
  std::string compile(const std::string& code) const {
    std::string elf = folder_.path("own.elf");
    const ProgramResult made = Process({"make", "-f", source_path("sw/firmware/rv32/firmware.mk"),
                                        "MAIN=" + folder_.write("own.cpp", code), "ELF=" + elf})
                                   .wait();
    EXPECT_EQ(made.status, 0) << made.err;
    return elf;
  }
};

}  // namespace flitcube

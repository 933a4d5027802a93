#include "models/core/firmware.h"
#include "models/sources/source_files.h"
#include "sw/tools/build_cache.h"
#include "sw/tools/tool.h"

namespace flitcube {

std::filesystem::path shipped_firmware(const Context& context) {
  const Tool compiler("riscv64-unknown-elf-g++",
                      "gcc-riscv64-unknown-elf and libstdc++-12-dev-riscv64-cross", context);
  SourceFiles sources = shipped_files();
  std::erase_if(sources, [](const auto& file) { return !file.first.starts_with("sw/"); });
  const auto build = [&](const std::filesystem::path& folder) {
    const WorkPhase phase(context, "building the firmware, once");
    write_sources(sources, folder);
    // Variables from the environment, or from a make that runs us, must not reach this one.
    Tool("make", "make", context)
        .run_or_throw({"--silent", "--file=sw/firmware/rv32/firmware.mk",
                       "MAIN=sw/firmware/rv32/main.cpp", "ELF=firmware.elf", "FLAGS="},
                      folder,
                      "the firmware does not compile; is libstdc++-12-dev-riscv64-cross there?");
    std::filesystem::remove_all(folder / "sw");
  };
  return cached_folder("firmware", fingerprint(sources) + compiler.identity(), build, context) /
         "firmware.elf";
}

}  // namespace flitcube

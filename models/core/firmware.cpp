#include "models/core/firmware.h"

#include <fmt/format.h>
#include <gelf.h>

#include <algorithm>
#include <boost/core/demangle.hpp>
#include <cstring>
#include <memory>

#include "sw/base/files.h"
#include "sw/base/input_error.h"
#include "sw/firmware/registers.h"

namespace flitcube {
namespace {

void require_elf(bool holds, const char* cause) {
  if (!holds) throw InputError(cause);
}

const Elf32_Ehdr& checked_header(Elf* elf) {
  require_elf(elf_kind(elf) == ELF_K_ELF, "it is no ELF file");
  const Elf32_Ehdr* const header = elf32_getehdr(elf);
  require_elf(
      header != nullptr && header->e_machine == EM_RISCV && header->e_ident[EI_DATA] == ELFDATA2LSB,
      "it is not for 32-bit RISC-V");
  require_elf(header->e_type == ET_EXEC, "it is not linked as a static program");
  require_elf((header->e_flags & EF_RISCV_FLOAT_ABI) == 0,
              "it needs floating-point registers; build it with -march=rv32imc -mabi=ilp32");
  return *header;
}

// A file without them still runs.
std::map<std::uint32_t, std::string> symbols_of(Elf* elf) {
  std::map<std::uint32_t, std::string> symbols;
  for (Elf_Scn* section = nullptr; (section = elf_nextscn(elf, section)) != nullptr;) {
    GElf_Shdr header;
    if (gelf_getshdr(section, &header) == nullptr || header.sh_type != SHT_SYMTAB) continue;
    Elf_Data* const table = elf_getdata(section, nullptr);
    GElf_Sym symbol;
    for (int index = 0; gelf_getsym(table, index, &symbol) != nullptr; ++index) {
      if (GELF_ST_TYPE(symbol.st_info) != STT_FUNC) continue;
      const char* const name = elf_strptr(elf, header.sh_link, symbol.st_name);
      if (name != nullptr) symbols[symbol.st_value].assign(name, strnlen(name, 1024));
    }
    break;
  }
  return symbols;
}

bool lies_in(std::uint64_t address, std::uint64_t bytes, std::uint64_t start, std::uint64_t room) {
  return address >= start && address + bytes <= start + room;
}

}  // namespace

Firmware::Firmware(const std::filesystem::path& file, const Context& context) {
  std::string bytes = read_file(file, kMaxElfBytes, context);
  try {
    read(bytes);
  } catch (const InputError& cause) {
    throw InputError(fmt::format("{}: {}", file.string(), cause.what()));
  }
  code_.reserve(rom_.size() / 2);
  for (std::size_t at = 0; at + 2 <= rom_.size(); at += 2) {
    std::uint32_t word = 0;
    std::memcpy(&word, &rom_[at], std::min(sizeof word, rom_.size() - at));
    code_.push_back(rv32::decode(word));
  }
}

void Firmware::read(std::string& bytes) {
  constexpr std::size_t kMostSegments = 64;
  elf_version(EV_CURRENT);
  const std::unique_ptr<Elf, decltype(&elf_end)> elf(elf_memory(bytes.data(), bytes.size()),
                                                     elf_end);
  const Elf32_Ehdr& header = checked_header(elf.get());
  require_elf(elf32_getphdr(elf.get()) != nullptr, "it is cut short or damaged");
  require_elf(header.e_phnum <= kMostSegments, "it has more than 64 segments");
  for (int index = 0; index < header.e_phnum; ++index) {
    // A copy, since a file may put its tables at odd addresses.
    GElf_Phdr segment;
    require_elf(gelf_getphdr(elf.get(), index, &segment) != nullptr, "it is cut short or damaged");
    if (segment.p_type != PT_LOAD || segment.p_memsz == 0) continue;
    require_elf(segment.p_filesz <= segment.p_memsz, "it is cut short or damaged");
    std::span<const char> content;
    if (segment.p_filesz != 0) {
      require_elf(lies_in(segment.p_offset, segment.p_filesz, 0, bytes.size()),
                  "it is cut short or damaged");
      content = std::span(bytes).subspan(segment.p_offset, segment.p_filesz);
    }
    add_segment(segment.p_vaddr, content, segment.p_memsz);
  }
  entry_ = header.e_entry;
  require_elf(entry_ % 2 == 0 && lies_in(entry_, 2, FLITCUBE_ROM_START, rom_.size()),
              "its entry point is not in its code");
  symbols_ = symbols_of(elf.get());
}

void Firmware::add_segment(std::uint32_t address, std::span<const char> content,
                           std::uint32_t bytes) {
  if (lies_in(address, bytes, FLITCUBE_ROM_START, FLITCUBE_ROM_BYTES)) {
    const std::size_t at = address - FLITCUBE_ROM_START;
    rom_.resize(std::max(rom_.size(), at + bytes));
    std::copy(content.begin(), content.end(), &rom_[at]);
  } else if (lies_in(address, bytes, FLITCUBE_RAM_START, FLITCUBE_RAM_BYTES)) {
    data_[address - FLITCUBE_RAM_START].assign(content.begin(), content.end());
  } else {
    throw InputError(fmt::format(
        "its {} bytes at {:#010x} fit neither the ROM nor the RAM; link it with firmware.ld", bytes,
        address));
  }
}

void Firmware::load(std::uint8_t* ram) const {
  for (const auto& [offset, bytes] : data_) std::ranges::copy(bytes, ram + offset);
}

std::string Firmware::describe(std::uint32_t address) const {
  const auto after = symbols_.upper_bound(address);
  if (after == symbols_.begin() || !lies_in(address, 1, FLITCUBE_ROM_START, rom_.size())) {
    return fmt::format("{:#010x}", address);
  }
  const auto& [start, name] = *std::prev(after);
  // A plain name such as `f` would be read as a type.
  const std::string plain = name.starts_with("_Z") ? boost::core::demangle(name.c_str()) : name;
  return fmt::format("{:#010x} ({}+{:#x})", address, plain, address - start);
}

}  // namespace flitcube

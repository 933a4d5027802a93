#include "sw/tools/own_program.h"

namespace flitcube {

std::filesystem::path& own_program() {
  static std::filesystem::path program = [] {
    std::error_code unreadable;
    return std::filesystem::read_symlink("/proc/self/exe", unreadable);
  }();
  return program;
}

}  // namespace flitcube

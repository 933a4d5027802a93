#pragma once

#include <filesystem>

namespace flitcube {

// The program `flitcube`, which batches start and beside which RTL is prebuilt. It is the running
// one, unless a host such as Python has named another before its first run.
std::filesystem::path& own_program();

}  // namespace flitcube

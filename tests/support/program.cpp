#include "tests/support/program.h"

#include <cstdlib>
#include <stdexcept>

#include "sw/base/files.h"

// SystemC's library refers to this even when the program has a main() of its own.
extern "C" [[gnu::weak]] int sc_main(int /*argc*/, char** /*argv*/) { return EXIT_FAILURE; }

namespace flitcube {

ProgramResult run_flitcube(const std::vector<std::string>& arguments) {
  std::vector<std::string> words{flitcube_path()};
  words.insert(words.end(), arguments.begin(), arguments.end());
  return Process(words).wait();
}

std::string flitcube_path() { return FLITCUBE_PROGRAM; }

std::string source_path(const std::string& relative) { return FLITCUBE_SOURCE_DIR "/" + relative; }

ScratchFolder::ScratchFolder() {
  std::string name = std::filesystem::temp_directory_path() / "flitcube-test-XXXXXX";
  if (mkdtemp(name.data()) == nullptr) throw std::runtime_error("cannot make " + name);
  root_ = name;
}

ScratchFolder::~ScratchFolder() {
  std::error_code ignored;
  std::filesystem::remove_all(root_, ignored);
}

std::string ScratchFolder::path(const std::string& name) const { return root_ / name; }

std::string ScratchFolder::write(const std::string& name, const std::string& content) const {
  std::filesystem::create_directories((root_ / name).parent_path());
  write_file(root_ / name, content);
  return path(name);
}

std::string ScratchFolder::read(const std::string& name) const {
  return read_file(root_ / name, ~std::uint64_t{0}, kNoContext);
}

}  // namespace flitcube

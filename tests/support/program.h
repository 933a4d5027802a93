#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "sw/tools/process.h"
#include "sw/tools/shell_line.h"

namespace flitcube {

// Runs the built `flitcube`.
ProgramResult run_flitcube(const std::vector<std::string>& arguments);
std::string flitcube_path();

// A file of the checkout, such as "examples/layouts/nasa-waiting-16.csv".
std::string source_path(const std::string& relative);

// A new folder, removed with its contents at the end of the test.
class ScratchFolder {
 public:
  ScratchFolder();
  ~ScratchFolder();

  std::string path(const std::string& name) const;
  // Returns the file's path.
  std::string write(const std::string& name, const std::string& content) const;
  std::string read(const std::string& name) const;

 private:
  std::filesystem::path root_;
};

}  // namespace flitcube

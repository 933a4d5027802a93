#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "sw/base/context.h"

namespace flitcube {

struct ToolResult {
  bool ok = false;
  // Both stdout and stderr.
  std::string output;
};

// A program on the PATH, such as Verilator.
class Tool {
 public:
  // Throws InputError, saying to install `package`, if there is none. It is an input to `context`,
  // which must outlive it and can cancel its runs.
  Tool(const std::string& program, const std::string& package, const Context& context);

  // Differs from one installed version to the next, and costs no process to learn.
  std::string identity() const;

  // `variables`, each as NAME=VALUE, join the tool's environment.
  ToolResult run(const std::vector<std::string>& arguments, const std::filesystem::path& folder,
                 const std::vector<std::string>& variables = {}) const;
  // Returns the output. Throws InputError with `failure` and the tool's first errors.
  std::string run_or_throw(const std::vector<std::string>& arguments,
                           const std::filesystem::path& folder, const std::string& failure) const;

 private:
  std::filesystem::path path_;
  const Context* context_;
};

// A few lines of a tool's output, from its first error on.
std::string first_errors(const std::string& output);

}  // namespace flitcube

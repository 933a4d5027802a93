#include "app/cli/outputs.h"

#include <fmt/format.h>

#include <filesystem>

#include "sw/base/files.h"
#include "sw/base/input_error.h"

namespace flitcube {
namespace {

bool is_same_file(const std::string& one, const std::string& other) {
  std::error_code error;
  return std::filesystem::is_regular_file(one, error) &&
         std::filesystem::equivalent(one, other, error);
}

void check_output(const Binding& output, const std::vector<const Binding*>& paths) {
  const std::string& file = output.given.value();
  for (const Binding* other : paths) {
    const std::string& path = other->given.value();
    if (other->option.form.file == FileRole::kOutputFolder && file.starts_with(path))
      make_folder(path);
  }
  require_writable(file);
  for (const Binding* other : paths) {
    if (other == &output) continue;
    const std::string& path = other->given.value();
    if (is_same_file(file, path) ||
        (other->option.form.file == FileRole::kOutput && file == path)) {
      throw InputError(fmt::format("{} would overwrite {}, which is also given as {}",
                                   output.option.name, file, other->option.name));
    }
  }
}

}  // namespace

void check_outputs(const Options& options) {
  std::vector<const Binding*> paths;
  for (const Binding& binding : options.bindings) {
    if (binding.given && binding.option.form.file != FileRole::kNone) paths.push_back(&binding);
  }
  for (const Binding* path : paths) {
    if (path->option.form.file == FileRole::kOutput) check_output(*path, paths);
  }
}

}  // namespace flitcube

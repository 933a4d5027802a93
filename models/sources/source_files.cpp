#include "models/sources/source_files.h"

#include <fmt/format.h>

#include <algorithm>
#include <boost/algorithm/string/replace.hpp>
#include <cstring>

#include "sw/base/digest.h"
#include "sw/base/files.h"
#include "sw/base/input_error.h"

namespace flitcube {
namespace {

constexpr std::uintmax_t kMaxRtlBytes = 64 << 20;
constexpr std::string_view kByteOrderMark = "\xEF\xBB\xBF";

bool is_module_file(std::string_view name) { return name.ends_with(".sv") || name.ends_with(".v"); }

bool is_verilog_file(std::string_view name) {
  // Editors keep hidden copies beside a file that is open.
  return !name.starts_with('.') &&
         (is_module_file(name) || name.ends_with(".svh") || name.ends_with(".vh"));
}

// The names go into tools' scripts and command lines.
void require_plain_name(const std::filesystem::path& file) {
  const std::string name = file.filename().string();
  const auto plain = [](unsigned char c) { return std::isalnum(c) || std::strchr("_.-", c); };
  if (!std::all_of(name.begin(), name.end(), plain)) {
    throw InputError(fmt::format("{}: name an RTL file with letters, digits, '_', '.' and '-' only",
                                 file.string()));
  }
}

}  // namespace

SourceFiles shipped_folder(const std::string& folder) {
  SourceFiles files;
  for (auto& [name, text] : shipped_files()) {
    const std::filesystem::path path(name);
    if (path.parent_path() == folder) files[path.filename()] = std::move(text);
  }
  return files;
}

SourceFiles router_sources(const std::filesystem::path& rtl_dir, const Context& context) {
  if (rtl_dir.empty()) return shipped_folder("rtl");
  context.on_input(rtl_dir);
  std::error_code error;
  const std::filesystem::directory_iterator entries(rtl_dir, error);
  if (error) throw InputError(fmt::format("{}: {}", rtl_dir.string(), error.message()));

  SourceFiles files;
  std::uintmax_t bytes = 0;
  for (const auto& entry : entries) {
    const std::string name = entry.path().filename();
    if (!is_verilog_file(name) || !entry.is_regular_file(error)) continue;
    require_plain_name(entry.path());
    if ((bytes += entry.file_size()) > kMaxRtlBytes) {
      throw InputError(
          fmt::format("{}: the limit is {} MiB of Verilog", rtl_dir.string(), kMaxRtlBytes >> 20));
    }
    std::string& text = files[name] = read_file(entry.path(), kMaxRtlBytes, context);
    if (text.starts_with(kByteOrderMark)) text.erase(0, kByteOrderMark.size());
  }
  if (!files.contains("flitcube_router.sv")) {
    throw InputError(
        fmt::format("{}: no flitcube_router.sv there; give a copy of rtl/", rtl_dir.string()));
  }
  return files;
}

std::vector<std::string> compile_order(const SourceFiles& files, const std::string& folder) {
  std::vector<std::string> paths;
  for (const auto& file : files) {
    if (is_module_file(file.first)) paths.push_back(folder + '/' + file.first);
  }
  std::stable_partition(paths.begin(), paths.end(),
                        [](const std::string& path) { return path.ends_with("_pkg.sv"); });
  return paths;
}

void replace_all(SourceFiles& files, std::string_view from, std::string_view to) {
  for (auto& [name, text] : files) boost::replace_all(text, from, to);
}

std::string naming_originals(const std::string& message, const std::string& folder,
                             const std::filesystem::path& rtl_dir) {
  return boost::replace_all_copy(message, folder + '/',
                                 rtl_dir.empty() ? "rtl/" : (rtl_dir / "").string());
}

std::string fingerprint(const SourceFiles& files) {
  std::string lines;
  for (const auto& [name, text] : files) {
    lines += fmt::format("{} {}\n", name, text_digest(text));
  }
  return lines;
}

void write_sources(const SourceFiles& files, const std::filesystem::path& folder) {
  std::filesystem::create_directories(folder);
  for (const auto& [name, text] : files) {
    std::filesystem::create_directories((folder / name).parent_path());
    write_file(folder / name, text);
  }
}

}  // namespace flitcube

#include "sw/tools/build_cache.h"

#include <fmt/format.h>

#include <cstdlib>
#include <optional>
#include <set>

#include "sw/base/digest.h"
#include "sw/base/files.h"
#include "sw/base/input_error.h"
#include "sw/base/text.h"
#include "sw/tools/file_lock.h"

namespace flitcube {
namespace {

std::filesystem::path cache_root() {
  for (const auto& [variable, below] : {std::pair{"FLITCUBE_CACHE", ""},
                                        {"XDG_CACHE_HOME", "flitcube"},
                                        {"HOME", ".cache/flitcube"}}) {
    const char* value = std::getenv(variable);
    if (value != nullptr && *value != 0) return std::filesystem::absolute(value) / below;
  }
  throw InputError("there is no home folder to keep builds in; set FLITCUBE_CACHE to a folder");
}

constexpr const char* kSeal = ".seal";

// A line for each file, with its stamp.
std::string seal_of(const std::filesystem::path& folder) {
  std::set<std::string> lines;
  for (const auto& file : std::filesystem::recursive_directory_iterator(folder)) {
    if (!file.is_regular_file() || file.path().filename() == kSeal) continue;
    lines.insert(file.path().lexically_relative(folder).string() + ' ' + content_stamp(file));
  }
  return joined({lines.begin(), lines.end()}, "\n");
}

// A full disk or a crash can cut a file short, and loading such a library kills the program.
bool is_intact(const std::filesystem::path& entry) {
  try {
    return read_cached(entry / kSeal) == seal_of(entry);
  } catch (const std::runtime_error&) {
    return false;
  }
}

void fill_entry(const std::filesystem::path& entry,
                const std::function<void(const std::filesystem::path&)>& fill,
                const Context& context) {
  std::filesystem::create_directories(entry.parent_path());
  std::optional<WorkPhase> waiting(std::in_place, context,
                                   "waiting for another flitcube to finish the same build");
  const FileLock lock(entry.string() + ".lock");
  waiting.reset();
  if (is_intact(entry)) return;
  std::filesystem::remove_all(entry);
  const std::filesystem::path partial = entry.string() + ".partial";
  std::filesystem::remove_all(partial);
  std::filesystem::create_directory(partial);
  try {
    fill(partial);
    write_file(partial / kSeal, seal_of(partial));
  } catch (...) {
    std::filesystem::remove_all(partial);
    throw;
  }
  std::filesystem::rename(partial, entry);
}

}  // namespace

std::string cache_entry_name(const std::string& kind, const std::string& key) {
  return kind + '-' + text_digest(key);
}

std::filesystem::path cached_folder(const std::string& kind, const std::string& key,
                                    const std::function<void(const std::filesystem::path&)>& fill,
                                    const Context& context) {
  std::filesystem::path entry = cache_root() / cache_entry_name(kind, key);
  try {
    if (!is_intact(entry)) fill_entry(entry, fill, context);
  } catch (const std::filesystem::filesystem_error& error) {
    throw InputError(
        fmt::format("cannot keep builds in {}: {}; set FLITCUBE_CACHE to another folder",
                    entry.parent_path().string(), error.code().message()));
  }
  return entry;
}

std::string read_cached(const std::filesystem::path& file) {
  return read_file(file, UINT64_MAX, kNoContext);
}

void copy_with_stamp(const std::filesystem::path& from, const std::filesystem::path& to) {
  copy_file(from, to, std::filesystem::copy_options::overwrite_existing);
  write_file(to.string() + kSeal, content_stamp(to));
}

bool matches_its_stamp(const std::filesystem::path& file) {
  try {
    return read_cached(file.string() + kSeal) == content_stamp(file);
  } catch (const InputError&) {
    return false;
  }
}

}  // namespace flitcube

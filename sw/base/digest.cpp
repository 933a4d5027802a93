#include "sw/base/digest.h"

#include <fmt/format.h>
// As a header alone, so that users of the installed library need not link it.
#define XXH_INLINE_ALL
#include <xxhash.h>

#include <array>
#include <cstdio>
#include <memory>
#include <set>

#include "sw/base/text.h"

namespace flitcube {
namespace {

std::string file_stamp(const std::filesystem::path& path) {
  const std::unique_ptr<std::FILE, int (*)(std::FILE*)> file(std::fopen(path.c_str(), "rbe"),
                                                             std::fclose);
  if (!file) return "unreadable";
  XXH64_state_t state;
  XXH64_reset(&state, 0);
  std::array<char, 1 << 16> chunk{};
  while (const std::size_t count = std::fread(chunk.data(), 1, chunk.size(), file.get())) {
    XXH64_update(&state, chunk.data(), count);
  }
  return fmt::format("file {:016x}", XXH64_digest(&state));
}

std::string folder_stamp(const std::filesystem::path& path) {
  std::set<std::string> names;
  std::error_code unreadable;
  for (const auto& entry : std::filesystem::directory_iterator(path, unreadable)) {
    names.insert(entry.path().filename().string() + (entry.is_regular_file(unreadable) ? "" : "/"));
  }
  return "folder " + text_digest(joined({names.begin(), names.end()}, "/"));
}

}  // namespace

std::string text_digest(std::string_view text) {
  return fmt::format("{:016x}", XXH64(text.data(), text.size(), 0));
}

std::string content_stamp(const std::filesystem::path& path) {
  std::error_code error;
  const std::filesystem::file_status status = std::filesystem::status(path, error);
  if (is_regular_file(status)) return file_stamp(path);
  if (is_directory(status)) return folder_stamp(path);
  return exists(status) ? "" : "absent";
}

}  // namespace flitcube

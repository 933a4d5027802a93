#include "sw/base/inputs.h"

#include <fmt/format.h>

#include <cstdio>
#include <memory>
#include <string_view>

#include "sw/base/random.h"

namespace flitcube {
namespace {

// Global, since a file may be opened at any depth and none may be missed.
InputStamps* recorded_inputs = nullptr;

std::string file_stamp(const std::filesystem::path& path) {
  const std::unique_ptr<std::FILE, int (*)(std::FILE*)> file(std::fopen(path.c_str(), "rbe"),
                                                             std::fclose);
  if (!file) return "unreadable";
  std::uint64_t digest = 0;
  std::string chunk(1 << 16, '\0');
  while (const std::size_t count = std::fread(chunk.data(), 1, chunk.size(), file.get())) {
    digest = scramble(digest + std::hash<std::string_view>{}({chunk.data(), count}));
  }
  return fmt::format("file {:016x}", digest);
}

// A sum, as the order of a listing means nothing.
std::string folder_stamp(const std::filesystem::path& path) {
  std::uint64_t digest = 0;
  std::error_code unreadable;
  for (const auto& entry : std::filesystem::directory_iterator(path, unreadable)) {
    digest += std::hash<std::string>{}(entry.path().filename().string() +
                                       (entry.is_regular_file(unreadable) ? "" : "/"));
  }
  return fmt::format("folder {:016x}", digest);
}

}  // namespace

std::string content_stamp(const std::filesystem::path& path) {
  std::error_code error;
  const std::filesystem::file_status status = std::filesystem::status(path, error);
  if (is_regular_file(status)) return file_stamp(path);
  if (is_directory(status)) return folder_stamp(path);
  return exists(status) ? "" : "absent";
}

void note_input(const std::filesystem::path& path) {
  if (recorded_inputs == nullptr || recorded_inputs->contains(path)) return;
  recorded_inputs->emplace(path, content_stamp(path));
}

InputRecorder::InputRecorder() { recorded_inputs = &stamps_; }
InputRecorder::~InputRecorder() { recorded_inputs = nullptr; }

}  // namespace flitcube

#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <string_view>

#include "sw/base/context.h"

// Each function throws InputError, naming the file and the cause.
namespace flitcube {

// Tells `context` of the file, as an input. A device may give no more than 64 MiB.
std::string read_file(const std::filesystem::path& path, std::uint64_t max_bytes,
                      const Context& context);

// A file's new content, kept beside it until commit() puts it in the file's place.
class Draft {
 public:
  Draft(std::filesystem::path file, std::string_view content);
  Draft(const Draft&) = delete;
  Draft& operator=(const Draft&) = delete;
  ~Draft();

  void commit() const;

 private:
  std::filesystem::path file_;
  std::filesystem::path draft_;
};

// All or nothing: an interrupted or failed write leaves the old file as it was.
void write_file(const std::filesystem::path& path, std::string_view content);

// With its parents, unless it exists.
void make_folder(const std::filesystem::path& path);

// So that a long run is refused at its start, not at its end.
void require_writable(const std::filesystem::path& path);

}  // namespace flitcube

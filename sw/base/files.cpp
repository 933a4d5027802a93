#include "sw/base/files.h"

#include <fmt/format.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <cstdio>
#include <cstring>
#include <memory>
#include <utility>

#include "sw/base/held_signals.h"
#include "sw/base/input_error.h"
#include "sw/base/text.h"

namespace flitcube {
namespace {

namespace fs = std::filesystem;

constexpr std::uint64_t kMaxDeviceBytes = 64 << 20;

[[noreturn]] void refuse_file(const char* verb, const fs::path& path, int error) {
  throw InputError(fmt::format("cannot {} {}: {}", verb, path.string(), std::strerror(error)));
}

// A pipe, a device or an open descriptor cannot be replaced, only written to.
bool is_stream(const fs::path& path) {
  std::error_code error;
  return fs::is_other(path, error) || path == "/dev/stdout" || path.parent_path() == "/dev/fd";
}

bool write_whole(const fs::path& path, std::string_view content) {
  std::FILE* file = std::fopen(path.c_str(), "wbe");
  if (file == nullptr) return false;
  const bool written = content.empty() || std::fwrite(content.data(), content.size(), 1, file) == 1;
  return std::fclose(file) == 0 && written;
}

}  // namespace

std::string read_file(const fs::path& path, std::uint64_t max_bytes, const Context& context) {
  context.on_input(path);
  const std::unique_ptr<std::FILE, int (*)(std::FILE*)> file(std::fopen(path.c_str(), "rbe"),
                                                             std::fclose);
  if (!file) refuse_file("read", path, errno);
  WorkPhase phase(context, "reading " + excerpt(path.filename().string()));
  std::error_code has_no_size;
  // One such as /dev/zero has no end, and would take all memory on its way to a large limit.
  const bool is_device = max_bytes > kMaxDeviceBytes && fs::is_character_file(path, has_no_size);
  if (is_device) max_bytes = kMaxDeviceBytes;
  const auto require_within_limit = [&](std::uint64_t bytes) {
    if (bytes <= max_bytes) return;
    throw InputError(fmt::format("{} is larger than the limit of {} bytes{}", path.string(),
                                 max_bytes, is_device ? " for a device" : ""));
  };
  std::string content;
  const std::uint64_t size = fs::file_size(path, has_no_size);
  if (!has_no_size) {
    require_within_limit(size);
    content.reserve(size);
  }
  std::array<char, 1 << 16> chunk{};
  while (const std::size_t count = std::fread(chunk.data(), 1, chunk.size(), file.get())) {
    require_within_limit(content.size() + count);
    content.append(chunk.data(), count);
    if (!has_no_size) phase.advance(content.size(), size);
  }
  if (std::ferror(file.get()) != 0) refuse_file("read", path, errno);
  return content;
}

// Processes on two hosts of a cluster may have one id, but write different files.
Draft::Draft(fs::path file, std::string_view content)
    : file_(std::move(file)),
      draft_(file_.parent_path() /
             fmt::format(".flitcube-{}-{:x}.part", getpid(), hash_value(file_))) {
  if (write_whole(draft_, content)) return;
  const int cause = errno;
  unlink(draft_.c_str());
  refuse_file("write", file_, cause);
}

Draft::~Draft() { unlink(draft_.c_str()); }

void Draft::commit() const {
  std::error_code error;
  const fs::file_status old = fs::status(file_, error);
  if (fs::exists(old)) fs::permissions(draft_, old.permissions(), error);
  if (std::rename(draft_.c_str(), file_.c_str()) != 0) refuse_file("write", file_, errno);
}

void write_file(const fs::path& path, std::string_view content) {
  require_writable(path);
  if (is_stream(path)) {
    if (!write_whole(path, content)) refuse_file("write", path, errno);
    return;
  }
  // So that no draft is left behind.
  const HeldSignals held;
  Draft(fs::is_symlink(path) && fs::exists(path) ? fs::canonical(path) : path, content).commit();
}

void make_folder(const fs::path& path) {
  std::error_code error;
  fs::create_directories(path, error);
  if (error) refuse_file("make the folder", path, error.value());
}

void require_writable(const fs::path& path) {
  if (path.empty()) throw InputError("the name of an output file is empty");
  std::error_code error;
  const fs::file_status status = fs::status(path, error);
  if (status.type() == fs::file_type::none) refuse_file("write", path, error.value());
  if (fs::is_directory(status)) refuse_file("write", path, EISDIR);
  if (fs::exists(status) && access(path.c_str(), W_OK) != 0) refuse_file("write", path, errno);
  if (!is_stream(path) && access((path.parent_path() / ".").c_str(), W_OK) != 0) {
    refuse_file("write", path, errno);
  }
}

}  // namespace flitcube

#include "sw/base/files.h"

#include <fmt/core.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <csignal>
#include <cstdio>
#include <cstring>
#include <memory>

#include "sw/base/input_error.h"

namespace flitcube {
namespace {

namespace fs = std::filesystem;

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

// Holds back Ctrl-C and its like, so that no draft is left behind.
class DeferredSignals {
 public:
  DeferredSignals() {
    sigset_t signals;
    sigemptyset(&signals);
    for (const int signal : {SIGINT, SIGTERM, SIGHUP, SIGXFSZ}) sigaddset(&signals, signal);
    pthread_sigmask(SIG_BLOCK, &signals, &before_);
  }
  ~DeferredSignals() { pthread_sigmask(SIG_SETMASK, &before_, nullptr); }

 private:
  sigset_t before_{};
};

}  // namespace

std::string read_file(const fs::path& path, std::uint64_t max_bytes) {
  const std::unique_ptr<std::FILE, int (*)(std::FILE*)> file(std::fopen(path.c_str(), "rbe"),
                                                             std::fclose);
  if (!file) refuse_file("read", path, errno);
  const auto require_within_limit = [&](std::uint64_t bytes) {
    if (bytes <= max_bytes) return;
    throw InputError(
        fmt::format("{} is larger than the limit of {} bytes", path.string(), max_bytes));
  };
  std::string content;
  std::error_code has_no_size;
  if (const std::uint64_t size = fs::file_size(path, has_no_size); !has_no_size) {
    require_within_limit(size);
    content.reserve(size);
  }
  std::array<char, 1 << 16> chunk{};
  while (const std::size_t count = std::fread(chunk.data(), 1, chunk.size(), file.get())) {
    require_within_limit(content.size() + count);
    content.append(chunk.data(), count);
  }
  if (std::ferror(file.get()) != 0) refuse_file("read", path, errno);
  return content;
}

void write_file(const fs::path& path, std::string_view content) {
  require_writable(path);
  if (is_stream(path)) {
    if (!write_whole(path, content)) refuse_file("write", path, errno);
    return;
  }
  std::error_code error;
  const fs::file_status old = fs::status(path, error);
  const fs::path target = fs::exists(old) ? fs::canonical(path) : path;
  // Processes on two hosts of a cluster may have one id, but write different files.
  const fs::path draft =
      target.parent_path() / fmt::format(".flitcube-{}-{:x}.part", getpid(), hash_value(target));
  const DeferredSignals deferred;
  const bool written = write_whole(draft, content);
  if (written && fs::exists(old)) fs::permissions(draft, old.permissions(), error);
  if (!written || std::rename(draft.c_str(), target.c_str()) != 0) {
    const int cause = errno;
    fs::remove(draft, error);
    refuse_file("write", path, cause);
  }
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

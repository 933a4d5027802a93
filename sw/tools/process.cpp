#include "sw/tools/process.h"

#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <csignal>
#include <cstdio>
#include <system_error>
#include <thread>

namespace flitcube {
namespace {

int checked_call(int result) {
  if (result < 0) throw std::system_error(errno, std::generic_category(), "cannot run a program");
  return result;
}

std::string captured_in(int descriptor) {
  std::string text(lseek(descriptor, 0, SEEK_END), '\0');
  text.resize(std::max<ssize_t>(pread(descriptor, text.data(), text.size(), 0), 0));
  return text;
}

int memory_file_of(std::string_view text) {
  const int file = checked_call(memfd_create("stdin", MFD_CLOEXEC));
  for (std::size_t done = 0; done < text.size();) {
    done += checked_call(pwrite(file, text.data() + done, text.size() - done, done));
  }
  return file;
}

}  // namespace

// Output goes to files in memory, which unlike pipes never fill and need no reader.
Process::Process(std::vector<std::string> words, const std::filesystem::path& folder,
                 std::string_view input)
    : out_(checked_call(memfd_create("stdout", MFD_CLOEXEC))),
      err_(checked_call(memfd_create("stderr", MFD_CLOEXEC))) {
  std::vector<char*> arguments(words.size() + 1);
  std::ranges::transform(words, arguments.begin(), [](std::string& word) { return word.data(); });
  const int in = memory_file_of(input);
  const pid_t parent = getpid();
  id_ = checked_call(fork());
  if (id_ != 0) {
    close(in);
    return;
  }

  // The parent may be holding signals back.
  sigset_t none;
  sigemptyset(&none);
  sigprocmask(SIG_SETMASK, &none, nullptr);
  prctl(PR_SET_PDEATHSIG, SIGTERM);
  dup2(out_, STDOUT_FILENO);
  dup2(err_, STDERR_FILENO);
  dup2(in, STDIN_FILENO);
  if (getppid() == parent && (folder.empty() || chdir(folder.c_str()) == 0)) {
    execvp(arguments[0], arguments.data());
  }
  std::perror(arguments[0]);
  _exit(127);
}

Process::~Process() {
  if (id_ != 0) {
    kill(id_, SIGTERM);
    waitpid(id_, nullptr, 0);
  }
  close(out_);
  close(err_);
}

bool Process::has_ended() const {
  siginfo_t child{};
  return waitid(P_PID, id_, &child, WEXITED | WNOWAIT | WNOHANG) != 0 || child.si_pid != 0;
}

ProgramResult Process::wait(const Context& context) {
  // Short programs are looked at sooner.
  for (std::chrono::microseconds pause(50); &context != &kNoContext && !has_ended();
       pause = std::min<std::chrono::microseconds>(pause * 5 / 4, kAskingInterval)) {
    context.stop_if_cancelled();
    std::this_thread::sleep_for(pause);
  }
  int status = 0;
  checked_call(TEMP_FAILURE_RETRY(waitpid(id_, &status, 0)));
  id_ = 0;
  return {WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status), captured_in(out_),
          captured_in(err_)};
}

}  // namespace flitcube

#include <fcntl.h>
#include <gmock/gmock.h>
#include <poll.h>
#include <sys/stat.h>
#include <unistd.h>

#include <array>
#include <cstdlib>
#include <fstream>
#include <regex>

#include "app/commands/commands.h"
#include "sw/base/text.h"
#include "tests/support/program.h"

namespace flitcube {
namespace {

// flitcube, with a pseudo-terminal for its stderr.
class OnTerminal {
 public:
  explicit OnTerminal(const std::string& line) : process_(command_for(line)) {}
  ~OnTerminal() {
    close(held_open_);
    close(screen_);
  }

  // Reads on until `pattern` shows; false if the terminal falls silent first.
  bool shows(const std::string& pattern) {
    const std::regex wanted(pattern);
    while (!std::regex_search(seen_, wanted)) {
      pollfd screen{screen_, POLLIN, 0};
      if (poll(&screen, 1, 20'000) != 1) return false;
      std::array<char, 4096> bytes{};
      seen_.append(bytes.data(), std::max<ssize_t>(read(screen_, bytes.data(), bytes.size()), 0));
    }
    return true;
  }

  ProgramResult wait() { return process_.wait(); }

 private:
  std::vector<std::string> command_for(const std::string& line) {
    EXPECT_EQ(unlockpt(screen_), 0);
    held_open_ = open(ptsname(screen_), O_RDWR | O_NOCTTY | O_CLOEXEC);
    // An example may name a file of the checkout.
    return {"sh", "-c",
            shell_line({"cd", source_path("")}) + " && exec " + shell_line({flitcube_path()}) +
                " " + line + " 2>" + ptsname(screen_)};
  }

  int screen_ = posix_openpt(O_RDWR | O_NOCTTY | O_CLOEXEC);
  int held_open_ = -1;
  std::string seen_;
  Process process_;
};

// A pipe with no writer stands for work that takes as long as the test likes.
std::string stalling_config(const ScratchFolder& folder) {
  EXPECT_EQ(mkfifo(folder.path("slow.toml").c_str(), 0600), 0);
  return " --config " + folder.path("slow.toml");
}

TEST(StatusLine, ShowsForEveryCommand) {
  const ScratchFolder folder;
  const std::string stall = stalling_config(folder);
  for (const Command& command : all_commands()) {
    OnTerminal run(command.name + " " + command.example + stall);
    EXPECT_TRUE(run.shows("reading 'slow.toml', \\d+ s")) << command.name;
  }
}

TEST(StatusLine, KeepsCountingThenGoesAndChangesNoResult) {
  const ScratchFolder folder;
  OnTerminal run("migrate --from 00x --to 11x" + stalling_config(folder));
  ASSERT_TRUE(run.shows(", \\d+ s[^]*, [1-9]\\d* s"));
  std::ofstream(folder.path("slow.toml")) << "seed = 1\n";
  EXPECT_EQ(run.wait().out, run_flitcube({"migrate", "--from", "00x", "--to", "11x"}).out);
  EXPECT_TRUE(run.shows("\r\033\\[K$"));
}

TEST(StatusLine, GivesTheShareDoneWhereTheWholeIsKnown) {
  const std::string share = " \\[[# ]+\\] [1-9]\\d?%";
  EXPECT_TRUE(OnTerminal("migrate --from 00xx --to 11xx --bytes 4MiB --engine pins")
                  .shows("moving images" + share));
  EXPECT_TRUE(OnTerminal("topology --topology cube:15 --fail-link 0-1 --fail-link 4-6 --fail-link "
                         "9-25 --fail-link 64-96 --fail-link 300-301 --fail-link 700-702 "
                         "--fail-link 2048-2052 --fail-link 5000-5001")
                  .shows("routing round failed links" + share));
}

}  // namespace
}  // namespace flitcube

#include "sw/base/files.h"

#include <gtest/gtest.h>
#include <sys/resource.h>

#include <csignal>

#include "app/io/line_reader.h"
#include "tests/support/program.h"
#include "tests/support/refusal.h"

namespace flitcube {
namespace {

std::size_t count_lines(const std::string& path) {
  LineReader reader(path);
  while (reader.next()) continue;
  return reader.line();
}

// Three bytes a line, so that some chunk ends between a CR and its LF.
std::string many_lines() {
  std::string text;
  for (int line = 0; line < 100'000; ++line) text += "a\r\n";
  return text;
}

TEST(LineReader, ReadsPlainAndGzippedFilesAlike) {
  const ScratchFolder folder;
  const std::string file = folder.write("log", many_lines());
  const std::string packed = Process({"gzip", "-c", file}).wait().out;
  EXPECT_EQ(count_lines(file), 100'000U);
  EXPECT_EQ(count_lines(folder.write("log.gz", packed)), 100'000U);
  EXPECT_REFUSED(count_lines(folder.write("cut.gz", packed.substr(0, 100))), "truncated");
}

TEST(LineReader, NamesWhyAFileIsNoText) {
  const ScratchFolder folder;
  EXPECT_REFUSED(count_lines(folder.write("wide", std::string("\xff\xfej\0o\0", 6))), "UTF-16");
  EXPECT_REFUSED(count_lines(folder.write("long", std::string(2 << 20, 'a'))), "long:1: the line");
  EXPECT_REFUSED(count_lines(folder.path("missing")), "No such file");
  EXPECT_REFUSED(count_lines(folder.path("")), "Is a directory");
}

TEST(Files, AWriteReplacesTheFileBehindALinkAndKeepsItsPermissions) {
  const ScratchFolder folder;
  const std::string file = folder.write("file", "old");
  std::filesystem::permissions(file, std::filesystem::perms::owner_all);
  std::filesystem::create_symlink(file, folder.path("link"));
  write_file(folder.path("link"), "new");
  EXPECT_EQ(folder.read("file"), "new");
  EXPECT_EQ(std::filesystem::status(file).permissions(), std::filesystem::perms::owner_all);
}

TEST(Files, AWriteThatFailsHalfwayLeavesTheOldFileAndNoDraft) {
  const ScratchFolder folder;
  const std::string file = folder.write("file", "old");
  const auto write_past_the_size_limit = [&] {
    const rlimit limit{1000, 1000};
    std::signal(SIGXFSZ, SIG_IGN);
    setrlimit(RLIMIT_FSIZE, &limit);
    try {
      write_file(file, many_lines());
    } catch (const InputError&) {
      std::_Exit(2);
    }
  };
  EXPECT_EXIT(write_past_the_size_limit(), testing::ExitedWithCode(2), "");
  EXPECT_EQ(folder.read("file"), "old");
  EXPECT_EQ(std::distance(std::filesystem::directory_iterator(folder.path("")), {}), 1);
}

TEST(Files, RefusesWhatCannotBeWrittenOrIsTooLarge) {
  const ScratchFolder folder;
  EXPECT_REFUSED(require_writable(folder.path("no/file")), "No such file");
  EXPECT_REFUSED(require_writable(folder.path("")), "Is a directory");
  EXPECT_REFUSED(read_file(folder.write("file", "12345"), 4, kNoContext), "limit of 4 bytes");
}

TEST(Process, AShellSplitsAShellLineIntoTheSameWords) {
  const std::string line = shell_line({"printf", "[%s]", "a b", "$HOME", "it's", "0**", ""});
  EXPECT_EQ(Process({"sh", "-c", line}).wait().out, "[a b][$HOME][it's][0**][]");
}

}  // namespace
}  // namespace flitcube

#include <gmock/gmock.h>

#include "app/batch/run_record.h"
#include "tests/support/commands.h"

namespace flitcube {
namespace {

void expect_same_on_any_threads(const std::string& line, const std::string& file = "") {
  const auto output_on = [&](const char* threads) {
    Words words;
    if (!file.empty()) words.push_back(source_path(file));
    words.insert(words.end(), {"--json", kInBatchOption, threads});
    const ProgramResult result = run_line(line, words);
    EXPECT_EQ(result.status, 0) << line << ": " << result.err;
    return result.out;
  };
  const std::string in_turn = output_on("1");
  for (const char* threads : {"2", "7"}) EXPECT_EQ(output_on(threads), in_turn) << line;
}

TEST(Threads, DoNotChangeASearch) {
  const std::string search = "traffic --find-saturation --packet-flits 2 --cycles 2000 ";
  expect_same_on_any_threads(search + "--topology mesh:3x3 --set router.vcs=2");
  expect_same_on_any_threads(search + "--topology torus:3x3 --pattern hotspot:1:0.5");
  expect_same_on_any_threads(search + "--topology cube:3 --routing ugal --set router.vcs=2");
}

TEST(Threads, DoNotChangeAComparison) {
  expect_same_on_any_threads("collective --topology torus:4x4 --op all-reduce --compare");
  expect_same_on_any_threads(
      "migrate --from 00xx --to 1xx1 --bytes 2KiB --background uniform:0.1 --compare");
}

TEST(Threads, DoNotChangeTheRunsOfWorkloadsAlone) {
  expect_same_on_any_threads("run --alone", "examples/experiments/two-tenants.toml");
  expect_same_on_any_threads("run --alone", "examples/experiments/control-and-bulk.toml");
}

}  // namespace
}  // namespace flitcube

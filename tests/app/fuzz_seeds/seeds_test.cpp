#include <gtest/gtest.h>

#include <filesystem>

#include "sw/base/files.h"
#include "sw/base/input_error.h"
#include "tests/fuzz/targets.h"
#include "tests/support/program.h"

namespace flitcube {
namespace {

// A fuzzer that starts from refused input only would never get far into its parser.
TEST(FuzzTargets, EachAcceptOneOfTheirSeeds) {
  for (const auto& [name, target] : fuzz_targets()) {
    unsigned accepted = 0;
    for (const auto& seed :
         std::filesystem::directory_iterator(source_path("tests/fuzz/seeds/" + name))) {
      try {
        target(read_file(seed.path(), 1 << 20, kNoContext));
        ++accepted;
      } catch (const InputError&) {
        continue;
      }
    }
    EXPECT_GT(accepted, 0) << name;
  }
}

}  // namespace
}  // namespace flitcube

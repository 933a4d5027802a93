#include "sw/tools/build_cache.h"

#include <atomic>
#include <cstdlib>
#include <thread>

#include "models/rtl/rtl_design.h"
#include "tests/app/rtl/designer.h"
#include "tests/support/refusal.h"

namespace flitcube {
namespace {

class BuildCache : public testing::Test {
 protected:
  BuildCache() {
    if (const char* folder = std::getenv(kVariable)) before_ = folder;
    setenv(kVariable, scratch_.path("cache").c_str(), 1);
  }
  ~BuildCache() override { setenv(kVariable, before_.c_str(), 1); }

  std::string get(const std::string& key) {
    const auto fill = [&](const std::filesystem::path& folder) {
      ++fills_;
      std::this_thread::sleep_for(std::chrono::milliseconds(20));
      write_sources({{"result", key}}, folder);
    };
    return read_cached(cached_folder("test", key, fill) / "result");
  }

  static constexpr const char* kVariable = "FLITCUBE_CACHE";
  ScratchFolder scratch_;
  std::string before_;
  std::atomic<int> fills_ = 0;
};

TEST_F(BuildCache, FillsEachKeyOnce) {
  for (const char* key : {"a", "b", "a", "b"}) EXPECT_EQ(get(key), key);
  EXPECT_EQ(fills_, 2);
}

TEST_F(BuildCache, MakesOthersWaitForTheOneThatFills) {
  std::vector<std::thread> users(4);
  for (std::thread& user : users) user = std::thread([this] { EXPECT_EQ(get("a"), "a"); });
  for (std::thread& user : users) user.join();
  EXPECT_EQ(fills_, 1);
}

TEST_F(BuildCache, KeepsNothingOfAFailedBuild) {
  const auto fail = [](const std::filesystem::path& folder) {
    write_sources({{"result", "half"}}, folder);
    throw InputError("broken");
  };
  EXPECT_REFUSED(cached_folder("test", "a", fail), "broken");
  EXPECT_EQ(get("a"), "a");
}

TEST_F(BuildCache, RebuildsAnEntryIfAnyFileOfItIsCutChangedOrGone) {
  get("abc");
  const std::string entry = "cache/" + cache_entry_name("test", "abc");
  for (const char* file : {"/result", "/.seal"}) {
    for (const char* damaged : {"a", "abd"}) {
      scratch_.write(entry + file, damaged);
      EXPECT_EQ(get("abc"), "abc");
    }
    std::filesystem::remove(scratch_.path(entry + file));
    EXPECT_EQ(get("abc"), "abc");
  }
  EXPECT_EQ(fills_, 7);
}

TEST_F(BuildCache, TellsWhenACopyKeptElsewhereIsCut) {
  copy_with_stamp(scratch_.write("built", "whole"), scratch_.path("copy"));
  EXPECT_TRUE(matches_its_stamp(scratch_.path("copy")));
  scratch_.write("copy", "who");
  EXPECT_FALSE(matches_its_stamp(scratch_.path("copy")));
}

TEST_F(BuildCache, SaysHowToMoveWhenItCannotBeWritten) {
  scratch_.write("cache", "a file is in the way");
  EXPECT_REFUSED(get("a"), "set FLITCUBE_CACHE");
}

TEST(RtlIdentity, FollowsTheSourcesAndParametersButNotTheFolder) {
  const ScratchFolder scratch;
  const std::string shipped = RtlDesign({}, 4).identity();
  EXPECT_EQ(RtlDesign({}, 4, {.rtl_dir = source_path("rtl")}).identity(), shipped);
  EXPECT_NE(RtlDesign({}, 5).identity(), shipped);
  EXPECT_NE(RtlDesign({.arbiter = Arbiter::kFixed}, 4).identity(), shipped);
  EXPECT_NE(
      RtlDesign({}, 4, {.rtl_dir = edited_rtl(scratch, {"lowest", "<< 1", "<< 2"})}).identity(),
      shipped);
}

}  // namespace
}  // namespace flitcube

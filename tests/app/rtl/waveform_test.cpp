#include <iterator>
#include <map>
#include <sstream>

#include "tests/app/rtl/designer.h"

namespace flitcube {
namespace {

// For each signal's full name, its value from each cycle in which it changes.
using Changes = std::map<std::string, std::map<std::uint64_t, std::string>>;

Changes read_vcd(const std::string& text) {
  std::istringstream in(text);
  const auto next = [&] { return *std::istream_iterator<std::string>(in); };
  Changes changes;
  std::map<std::string, std::string> names;
  Words scopes;
  std::uint64_t cycle = 0;
  for (std::string word; in >> word;) {
    if (word[0] == '$' && word != "$end") {
      Words parts;
      while (parts.emplace_back(next()) != "$end") {
      }
      if (word == "$scope") scopes.push_back(parts.at(1));
      if (word == "$upscope") scopes.pop_back();
      if (word == "$var") names[parts.at(2)] = joined(scopes, ".") + '.' + parts.at(3);
    } else if (word[0] == '#') {
      cycle = std::stoull(word.substr(1)) / 10;
    } else if (word[0] == 'b') {
      changes[names.at(next())][cycle] = word.substr(1);
    } else {
      changes[names.at(word.substr(1))][cycle] = word.substr(0, 1);
    }
  }
  return changes;
}

class WaveformFile : public testing::Test {
 protected:
  Changes record(const std::string& options) {
    json_of_line("send --topology cube:4 " + options,
                 {"--packets", packets_, "--vcd", scratch_.path("w.vcd")});
    return read_vcd(scratch_.read("w.vcd"));
  }

  ScratchFolder scratch_;
  std::string packets_ = scratch_.write("p.csv", "cycle,source,target,bytes\n1000,0,1,32\n");
};

TEST_F(WaveformFile, ShowsEachFlitInItsCycle) {
  using Steps = Changes::mapped_type;
  const Changes changes = record("--engine pins");
  EXPECT_EQ(changes.at("fabric.node0.injection0.valid"),
            (Steps{{0, "0"}, {1000, "1"}, {1009, "0"}}));
  EXPECT_EQ(changes.at("fabric.node0.output_link0.tail"),
            (Steps{{0, "0"}, {1010, "1"}, {1011, "0"}}));
  EXPECT_EQ(changes.at("fabric.node1.input_link0.data"),
            changes.at("fabric.node0.output_link0.data"));
}

TEST_F(WaveformFile, IsTheSameForTheModelAndTheRtl) {
  EXPECT_EQ(record("--engine pins --vcd-nodes 0,1"), record("--engine rtl --vcd-nodes 0,1"));
}

TEST_F(WaveformFile, HoldsTheChosenNodesWithBothSidesOfALockstep) {
  const Changes changes = record("--engine cosim --vcd-nodes 1");
  EXPECT_FALSE(changes.contains("fabric.node0.ejection0.valid"));
  EXPECT_GT(changes.at("fabric.node1_rtl.ejection0.data").size(), 8);
  EXPECT_EQ(changes.at("fabric.node1_rtl.ejection0.data"),
            changes.at("fabric.node1.ejection0.data"));
}

TEST_F(WaveformFile, ShowsAllOfAWideFlit) {
  const Changes changes = record("--engine pins --set router.flit_bytes=32");
  EXPECT_GT(changes.at("fabric.node0.injection0.data").at(1001).size(), 192);
}

TEST_F(WaveformFile, LeavesTheOldFileWhenTheRunIsRefused) {
  const std::string old = scratch_.write("w.vcd", "old");
  scratch_.write("p.csv", "cycle,source,target,bytes\n0,0,1,8\n0,0,99,8\n");
  EXPECT_EQ(run_line("send --topology cube:4", {"--packets", packets_, "--vcd", old}).status, 2);
  EXPECT_EQ(scratch_.read("w.vcd"), "old");
}

TEST_F(WaveformFile, FailsTheRunWhenItCannotBeWritten) {
  expect_refusal(run_line("send --topology cube:4 --vcd /dev/full", {"--packets", packets_}),
                 "No space left");
}

}  // namespace
}  // namespace flitcube

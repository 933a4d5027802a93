#include "app/formats/goal.h"

#include <fmt/format.h>

#include "sw/base/files.h"
#include "sw/base/random.h"
#include "tests/app/experiments/experiment_files.h"
#include "tests/support/refusal.h"

namespace flitcube {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

RankProgram goal_of(const std::string& text) {
  return read_goal(LineReader::from_text("p.goal", text), 1000);
}

class Goal : public ExperimentFiles {
 protected:
  // The blocks of ranks 0, 1 and so on, with `;` between statements.
  nlohmann::json send(const std::vector<std::string>& blocks, const std::string& more = "",
                      int status = 0) const {
    std::string text = fmt::format("num_ranks {}\n", blocks.size());
    for (std::size_t rank = 0; rank < blocks.size(); ++rank) {
      text += fmt::format("rank {} {{ {} }}\n", rank, blocks[rank]);
    }
    return json_of("send --topology cube:2 --goal " + folder_.write("p.goal", text) + " " + more,
                   status);
  }
};

TEST_F(Goal, TakesTheCyclesOfTheSamePacketFile) {
  const nlohmann::json program =
      send({"a: send 64b to 3; b: recv 8b from 3", "", "",
            "r: recv 64b from 0; c: calc 50; s: send 8b to 0; s requires c; c requires r"},
           "--set node.startup_cycles=7");
  const std::string rows = folder_.write(
      "rows.csv", "cycle,source,target,bytes,id,after,delay\n0,0,3,64,a,,\n0,3,0,8,,a,50\n");
  const nlohmann::json file =
      json_of("send --topology cube:2 --set node.startup_cycles=7 --packets " + rows);
  for (const char* key : {"packets", "cycles", "latency", "flit_hops"})
    EXPECT_EQ(program[key], file[key]);
  EXPECT_EQ(program["ended_operations"], 5);
}

TEST_F(Goal, ComputesInNanosecondsAndOneAtATimeOnEachCpu) {
  EXPECT_EQ(send({"calc 100; calc 30"})["cycles"], 130);
  EXPECT_EQ(send({"calc 100; calc 30 cpu 1"})["cycles"], 100);
  EXPECT_EQ(send({"calc 100"}, "--set clock.mhz=250")["cycles"], 25);
  // A receive that waits holds no cpu.
  EXPECT_EQ(
      send({"recv 1b from 1; calc 500", "a: calc 100; b: send 1b to 0; b requires a"})["cycles"],
      500);
}

TEST_F(Goal, WaitsForAnEndOrForAStart) {
  const std::string ops = "a: calc 10; b: calc 100; c: calc 50 cpu 1; b requires a; c ";
  EXPECT_EQ(send({ops + "requires b"})["cycles"], 160);
  EXPECT_EQ(send({ops + "irequires b"})["cycles"], 110);
}

TEST_F(Goal, EndsAShortSendAtOnceAndALongOneWhenItIsMatched) {
  const auto cycles = [&](int bytes) {
    return send({fmt::format("s: send {}b to 1; c: calc 90000; c requires s", bytes),
                 fmt::format("c: calc 50000; r: recv {}b from 0; r requires c", bytes)})["cycles"];
  };
  EXPECT_EQ(cycles(65535), 90000);
  EXPECT_EQ(cycles(65536), 140000);
}

TEST_F(Goal, MatchesBySourceAndTagFirstComeFirst) {
  const std::string late = "c: calc 1000; s: send 1b to 0 tag 5; s requires c";
  const auto cycles = [&](const std::string& wanted) {
    return send({"r: recv 1b from " + wanted + "; c: calc 2000; c requires r", late,
                 "send 1b to 0 tag 6"})["cycles"]
        .get<int>();
  };
  for (const char* wanted : {"1 tag 5", "-1 tag 5", "1 tag -1"})
    EXPECT_GT(cycles(wanted), 3000) << wanted;
  for (const char* wanted : {"2 tag 6", "-1 tag -1", "-1 tag 6"})
    EXPECT_LT(cycles(wanted), 2010) << wanted;
}

// On two virtual channels and random routes, the short message arrives first.
TEST_F(Goal, ReceivesTheMessagesOfOneSenderInTheirOrder) {
  bool has_overtaken = false;
  for (int seed = 0; seed < 6; ++seed) {
    const nlohmann::json result =
        send({"send 4000b to 3; send 1b to 3", "", "",
              "a: recv 4000b from 0; b: recv 1b from 0; c: calc 5000; c requires a"},
             fmt::format("--routing spray --seed {}", seed));
    has_overtaken |= result["packets"][1]["delivered"] < result["packets"][0]["delivered"];
    EXPECT_EQ(result["cycles"], result["packets"][0]["delivered"].get<int>() + 5000);
  }
  EXPECT_TRUE(has_overtaken);
}

TEST_F(Goal, ThatCanNeverEndSaysWhichRanksWaitForWhat) {
  const nlohmann::json result =
      send({"r: recv 8b from 1 tag 3; s: send 8b to 1; s requires r", "send 70000b to 0", "calc 5"},
           "", 1);
  EXPECT_THAT(result["failed_checks"][0].get<std::string>(),
              testing::EndsWith(
                  "p.goal can never end: rank 0 waits on line 2 for 8 bytes from rank 1 with tag "
                  "3; rank 1 waits on line 3 for rank 0 to receive its 70,000 bytes with tag 0"));
  EXPECT_THAT(send({"send 1b to 1", ""})["notices"],
              ElementsAre("No rank received 1 of the messages."));
}

TEST_F(Goal, TakesTheSameCyclesOnPins) {
  Random random(1);
  std::vector<std::string> blocks(4);
  for (int message = 0; message < 60; ++message) {
    const std::uint64_t from = random.below(4);
    const std::uint64_t to = random.below(4);
    blocks[from] +=
        fmt::format("calc {}; send {}b to {};", random.below(30), random.below(200), to);
    blocks[to] += fmt::format("r{0}: recv 1b from -1; c{0}: calc 9; c{0} requires r{0};", message);
  }
  const nlohmann::json fast = send(blocks);
  const nlohmann::json pins = send(blocks, "--engine pins");
  for (const char* key : {"packets", "cycles", "blocked_cycles"}) EXPECT_EQ(fast[key], pins[key]);
}

TEST_F(Goal, RunsWhereAMappingPutsItsRanks) {
  const std::string mapping =
      "--mapping " + folder_.write("m.csv", "rank,node\n0,3\n1,0\n2,0\n3,0\n4,0\n");
  EXPECT_EQ(send({"send 1b to 4", "", "", "", "recv 1b from 0"}, mapping)["packets"][0]["hops"], 2);
  expect_refusal(run_line("send --topology cube:1 --goal " + folder_.path("p.goal")),
                 "rank 2 has no node");
}

TEST_F(Goal, IsAStepOfAJobThatCanBeMoved) {
  const std::string halo = source_path("examples/programs/halo.goal");
  folder_.write("halo.goal", read_file(halo, 1 << 20, kNoContext));
  const std::string job =
      "[job.j]\non = '0xx'\nsteps = 6\nstep = [{ compute = 10 }, { goal = 'halo.goal' }]\n";
  const int once = json_of("send --topology cube:3 --goal " + halo)["cycles"];
  EXPECT_EQ(run(job)["cycles"], 6 * (10 + once));
  const nlohmann::json moved =
      run(job + "[migrate.m]\njob = 'j'\nto = '1xx'\nat = 300\nbytes = 999\n")["workloads"]["j"];
  EXPECT_GT(moved["downtime"], 0);
  EXPECT_EQ(moved["cycles"], 6 * (10 + once) + moved["downtime"].get<int>());
  expect_refused("[job.j]\non = '0x'\nstep = [{ goal = 'halo.goal' }]",
                 "4 ranks, and there are only 2");
  folder_.write("stuck.goal", "num_ranks 2\nrank 1 {\nrecv 1b from 0\n}");
  EXPECT_THAT(run("[job.j]\non = 'x'\nstep = [{ goal = 'stuck.goal' }]\n[traffic.t]", "",
                  1)["failed_checks"]
                  .dump(),
              HasSubstr("rank 1 waits on line 3"));
}

TEST(GoalFile, IsReadAsPeopleWriteIt) {
  const RankProgram program = goal_of(
      "\xef\xbb\xbfMy program\r\nNUM_RANKS 2 // two\r\n/* rank 0 {\r\n */ Rank 1\r\n{\r\n"
      "\tB irequires A\r\n  A :SEND 2KiB to 0 nic 1 /* or */ cpu 2 tag 7\r\nB: recv 0b from -1 tag "
      "-1}");
  ASSERT_EQ(program.ops.size(), 2);
  const RankOp& op = program.ops[0];
  EXPECT_THAT((std::array<std::uint64_t, 6>{op.rank, op.peer, op.tag, op.cpu, op.line, op.amount}),
              ElementsAre(1, 0, 7, 2, 7, 2048));
  EXPECT_EQ(program.ops[1].peer, RankOp::kAny);
  EXPECT_TRUE(program.waits.at(0).is_for_start);
}

TEST(GoalFile, ThatIsWrongNamesTheLineAndTheCause) {
  for (const auto& [block, cause] : std::vector<std::pair<std::string, std::string>>{
           {"send 1b to 2\n}", ":3: the rank is '2'"},
           {"send 1b to -1\n}", ":3: the rank is '-1'"},
           {"sned 1b to 1\n}", ":3: 'sned' starts no statement"},
           {"calc 1 tag 2\n}", ":3: 'tag' is not"},
           {"send 2GiB to 1\n}", ":3: the size is"},
           {"a: calc 1\na: calc 1\n}", ":4: the label 'a' is already used on line 3"},
           {"a: calc 1\na requires b\n}", ":4: rank 0 has no operation 'b'"},
           {"a: calc 1\nb: calc 1\na requires b\nb irequires a\n}",
            ":4: rank 0 can never start this"},
           {"}\nrank 0 {\n}", ":4: rank 0 has a block already"},
           {"}\ncalc 1", ":4: 'calc' stands outside a block"},
           {"calc 1", ":3: the block of rank 0 lacks its }"},
           {"} /* \n", ":3: this comment never ends"}}) {
    const std::string text = "num_ranks 2\nrank 0 {\n" + block;
    EXPECT_REFUSED(goal_of(text), "p.goal" + cause);
  }
  EXPECT_REFUSED(goal_of(""), "starts with `num_ranks N`");
  EXPECT_REFUSED(goal_of("num?ranks 2"), "starts with `num_ranks N`");
  EXPECT_REFUSED(goal_of("num_ranks 65537"), "p.goal:1: num_ranks is");
}

}  // namespace
}  // namespace flitcube

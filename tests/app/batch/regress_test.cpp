#include <gmock/gmock.h>
#include <sys/stat.h>

#include <csignal>
#include <fstream>

#include "app/commands/commands.h"
#include "app/regress/regression.h"
#include "models/sources/source_files.h"
#include "sw/base/text.h"
#include "tests/support/program.h"
#include "tests/support/refusal.h"

namespace flitcube {
namespace {

using testing::HasSubstr;

class Regress : public testing::Test {
 protected:
  ProgramResult run(const std::string& toml, const Arguments& more = {}) const {
    Arguments words{flitcube_path(), "regress", "suite.toml", "--json"};
    words.insert(words.end(), more.begin(), more.end());
    folder_.write("suite.toml", toml);
    return Process(words, folder_.path("")).wait();
  }

  Json result_of(const std::string& toml, const Arguments& more = {}) const {
    const ProgramResult result = run(toml, more);
    EXPECT_EQ(result.err, "");
    Json json = Json::parse(result.out);
    EXPECT_EQ(result.status, json["failed"] == 0 ? 0 : 1);
    return json;
  }

  // Empty if every run passes. Otherwise the failure must also be reproducible.
  std::string first_reason(const std::string& toml, const Arguments& more = {}) const {
    const Json failures = result_of(toml, more)["failures"];
    if (!failures.empty()) reproduced(failures[0]);
    return failures.empty() ? "" : failures[0]["reasons"][0];
  }

  Json reproduced(const Json& failure) const {
    const std::string line = failure["reproduce"].get<std::string>() + " --json";
    const ProgramResult again = Process({"sh", "-c", line}, "/").wait();
    EXPECT_NE(again.status, 0) << line;
    Json printed = json_or_discarded(again.out);
    for (const Json& reason : failure["reasons"]) {
      if (printed.contains("unmet")) {
        EXPECT_THAT(printed["unmet"].get<Arguments>(),
                    testing::Contains(reason.get<std::string>()));
      } else {
        EXPECT_EQ(record_of(again).error(), reason.get<std::string>());
      }
    }
    return printed;
  }

  std::string sending(const std::string& rows) const {
    folder_.write("p.csv", "cycle,source,target,bytes,route\n" + rows);
    return "[[scenario]]\nname = 's'\ncommand = 'send'\ntopology = 'cube:2'\npackets = 'p.csv'\n";
  }

  static constexpr const char* kShared = "0,0,3,64,0 1 3\n0,1,3,64,1 3\n";
  static constexpr const char* kSquare =
      "0,0,3,400,0 1 3\n0,1,2,400,1 3 2\n0,3,0,400,3 2 0\n0,2,1,400,2 0 1\n";
  ScratchFolder folder_;
};

TEST_F(Regress, EachExpectationCanHoldAndCanFail) {
  const std::string shared = sending(kShared);
  EXPECT_EQ(first_reason(shared + "expect = {blocking = true, max_latency = 99, equal.rows = 2}"),
            "");
  EXPECT_THAT(first_reason(shared + "expect.blocking = false"), HasSubstr("blocked_cycles is"));
  EXPECT_THAT(first_reason(shared + "expect.max_latency = 9"), HasSubstr("expected at most 9"));
  EXPECT_THAT(first_reason(shared + "expect.at_least.cycles = 999"), HasSubstr("at least 999"));
  EXPECT_THAT(first_reason(shared + "expect.equal.rows = 3"), HasSubstr("rows is 2"));
  EXPECT_THAT(first_reason(shared + "expect.at_most.cyles = 9"), HasSubstr("mean cycles?"));
  EXPECT_THAT(first_reason(shared + "expect.deadlock = true"), HasSubstr("there was none"));
}

TEST_F(Regress, ALimitOnLatencyIsNotMetByPacketsThatNeverArrived) {
  const std::string scenario =
      "[[scenario]]\nname = 'a'\ntopology = 'cube:2'\nexpect.max_latency = 1000000\n";
  const std::string traffic = scenario + "command = 'traffic'\ncycles = 500\ncoverage = false\n";
  EXPECT_EQ(first_reason(traffic + "rate = 0.1"), "");
  EXPECT_THAT(first_reason(traffic + "rate = 8"), HasSubstr("packets that had not arrived"));
  folder_.write("none.csv", "cycle,source,target,bytes\n");
  EXPECT_THAT(first_reason(scenario + "command = 'send'\npackets = 'none.csv'"),
              HasSubstr("no packet arrived"));
}

TEST_F(Regress, AWorkloadIsHeldToTheSameRulesUnderItsOwnName) {
  folder_.write("run.toml", "topology = 'cube:2'\n[traffic.Load]\ncycles = 500\nreply-flits = 1\n");
  const std::string scenario = "[[scenario]]\nname = 'a'\ncommand = 'run'\nfile = 'run.toml'\n";
  for (const std::string figure : {"latency", "round_trip"}) {
    std::string bounded = scenario + "expect.at_most.workloads.Load.";
    bounded += figure + ".max = 1000000\n";
    EXPECT_EQ(first_reason(bounded), "");
    EXPECT_THAT(first_reason(bounded + "traffic.Load.rate = 8"), HasSubstr("had not arrived"));
  }
  EXPECT_EQ(first_reason(scenario + "expect.baseline = true", {"--update"}), "");
  const std::string stored = folder_.read("suite.baselines.json");
  EXPECT_THAT(stored, HasSubstr("workloads.Load.blocked_cycles"));
  EXPECT_THAT(stored, testing::Not(HasSubstr("skipped_cycles")));
}

TEST_F(Regress, ADeadlockPassesOnlyWhereItIsExpected) {
  EXPECT_EQ(first_reason(sending(kSquare) + "expect.deadlock = true"), "");
  EXPECT_THAT(lower_case(first_reason(sending(kSquare))), HasSubstr("deadlock"));
}

TEST_F(Regress, EveryEngineIsHeldToTheBaselineThatUpdateStored) {
  const std::string suite = sending(kShared) + "expect.baseline = true\n";
  EXPECT_THAT(first_reason(suite), HasSubstr("--update stores one"));
  EXPECT_EQ(first_reason(suite, {"--update"}), "");
  EXPECT_EQ(first_reason(suite, {"--engine", "pins"}), "");
  sending("0,0,3,64,0 1 3\n");
  EXPECT_THAT(first_reason(suite), HasSubstr("the baseline is"));
  EXPECT_EQ(first_reason(suite, {"--update"}), "");
  EXPECT_EQ(first_reason(suite), "");
  folder_.write("suite.baselines.json", "<<<<<<< ours");
  EXPECT_THAT(run(suite).err, HasSubstr("suite.baselines.json: parse error at line 1"));
}

TEST_F(Regress, ABaselineMayBeMissedByItsTolerance) {
  const std::string suite = sending("0,0,3,64,0 1 3\n") + "expect.baseline = true\n";
  folder_.write(
      "suite.baselines.json",
      R"({"schema": 1, "baselines": [{"scenario": "s", "with": "packets=p.csv topology=cube:2", "result": {"rows": 1.25, "ok": true}}]})");
  EXPECT_EQ(first_reason(suite + "tolerance = 0.2"), "");
  EXPECT_EQ(first_reason("matrix.tolerance = 0.2\n" + suite), "");
  EXPECT_EQ(first_reason(suite + "tolerance = 0.19"),
            "rows is 1; the baseline is 1.25, give or take 19%");
  EXPECT_THAT(run(sending(kShared) + "tolerance = 0.1").err,
              HasSubstr("suite.toml:6: tolerance is for"));
  EXPECT_THAT(run(suite + "tolerance = -1").err, HasSubstr("suite.toml:7: tolerance is '-1'"));
}

TEST_F(Regress, TheLineReproducesARunWhoseFilesNameOthers) {
  folder_.write("c.toml", "topology = 'file:line.edges'");
  folder_.write("line.edges", "0 1\n1 2\n");
  EXPECT_THAT(first_reason("[[scenario]]\nname = \"-it's $odd\"\ncommand = 'topology'\nconfig = "
                           "'c.toml'\nexpect.equal.diameter = 1"),
              HasSubstr("diameter is 2"));
}

TEST_F(Regress, EveryRunThatSimulatesGetsTheGivenRtl) {
  write_sources(shipped_folder("rtl"), folder_.path("mine"));
  const std::string suite =
      "[[scenario]]\nname = 'm'\ncommand = 'migrate'\nfrom = '000x'\nto = '110x'\nbytes = 64\n"
      "engine = ['fast', 'pins', 'cosim']\nexpect.baseline = true\n"
      "[[scenario]]\nname = 't'\ncommand = 'topology'\ntopology = 'cube:2'\n"
      "[[scenario]]\nname = 'r'\ncommand = 'replay'\ntopology = 'cube:6'\nlog = '" +
      source_path("examples/logs/synthetic.swf") + "'\n";
  EXPECT_EQ(result_of(suite, {"--update"})["passed"], 5);
  EXPECT_EQ(result_of(suite, {"--rtl-dir", "mine"})["passed"], 4);
  EXPECT_THAT(first_reason(suite, {"--rtl-param", "DEPTH=2"}), HasSubstr("no parameter 'DEPTH'"));
  folder_.write("mine/flitcube_lowest.sv", "module");
  const Json broken = result_of(suite, {"--rtl-dir", "mine"});
  EXPECT_EQ(broken["passed"], 2);
  EXPECT_EQ(broken["failures"].at(0)["with"], "engine=rtl");
  EXPECT_EQ(broken["failures"].at(1)["with"], "engine=cosim");
  EXPECT_EQ(run(suite, {"--rtl-dir", "nowhere"}).status, 2);
  EXPECT_THAT(run(suite.substr(suite.find("[[scenario]]", 1)), {"--rtl-dir", "mine"}).err,
              HasSubstr("no scenario of the suite simulates"));
}

TEST_F(Regress, AKilledRegressionLeavesNoPacketFile) {
  ASSERT_EQ(mkfifo(folder_.path("slow.csv").c_str(), 0600), 0);
  folder_.write("suite.toml",
                "matrix.topology = 'cube:2'\n[[scenario]]\nname = 'r'\nrandom = {}\nseed = [1, 2]\n"
                "[[scenario]]\nname = 's'\ncommand = 'send'\npackets = 'slow.csv'\n");
  Process regress({flitcube_path(), "regress", "suite.toml", "--jobs", "1"}, folder_.path(""));
  const std::ofstream started(folder_.path("slow.csv"));
  kill(regress.id(), SIGKILL);
  EXPECT_EQ(regress.wait().status, 128 + SIGKILL);
  EXPECT_FALSE(std::filesystem::exists(folder_.path("regress-out")));
}

TEST_F(Regress, JunitHasTheTimeOfEachRun) {
  result_of(sending(kShared), {"--junit", "out.xml"});
  EXPECT_THAT(folder_.read("out.xml"),
              testing::ContainsRegex(R"(name="s" time="[0-9.]*[1-9][0-9.]*")"));
}

TEST_F(Regress, AFailurePrintsTheCommandThatReproducesIt) {
  const Json result = result_of(
      "matrix.router.stages = [1, 2]\n[[scenario]]\nname = 'm'\ncommand = 'migrate'\n"
      "from = '0000**'\nto = '0**100'\nbytes = 256\nstrategy = ['single', 'ecube']\n"
      "expect.blocking = false");
  EXPECT_EQ(result["passed"], 2);
  ASSERT_EQ(result["failed"], 2);
  const Json& failure = result["failures"][1];
  EXPECT_EQ(failure["with"], "router.stages=2 strategy=ecube");
  EXPECT_THAT(failure["reasons"][0].get<std::string>(),
              HasSubstr(" " + reproduced(failure)["blocked_cycles"].dump() + ";"));
}

TEST_F(Regress, AFailingRandomRunIsShrunkToAFewPackets) {
  const Json result = result_of(
      "[[scenario]]\nname = 'r'\ntopology = 'cube:2'\nrouter.buffer_flits = 2\n"
      "random = {packets = 200, max_bytes = 200, walk_hops = 3}");
  ASSERT_EQ(result["failed"], 1);
  const Json small = reproduced(result["failures"][0]);
  EXPECT_EQ(small["deadlock"], true);
  EXPECT_LE(small["packets"].size(), 6U);
}

TEST_F(Regress, APassingRunLeavesNoFile) {
  EXPECT_EQ(result_of("[[scenario]]\nname = 'r'\ntopology = 'cube:2'\nrandom = {}")["passed"], 1);
  EXPECT_FALSE(std::filesystem::exists(folder_.path("regress-out")));
}

TEST_F(Regress, CoverageNamesWhatWasNeverHit) {
  const Json result = result_of(sending("0,0,3,4,0 1 3\n"));
  EXPECT_EQ(result["coverage"]["port-pair.inject-0"], 1);
  EXPECT_EQ(result["coverage"]["port-pair.0-1"], 1);
  EXPECT_EQ(result["coverage"]["port-pair.1-eject"], 1);
  EXPECT_THAT(result["never_hit"].get<Arguments>(),
              testing::IsSupersetOf({"port-pair.1-0", "buffer-full.wormhole", "path.outside",
                                     "arbiter.round-robin.lower-input-won"}));
}

// Node 1's own packet and one passing through want channel 1-3 in the same cycle.
TEST_F(Regress, CoverageSeesAContestOnlyWhenHeadsMeet) {
  const auto contests = [&](const std::string& cycle) {
    return result_of(sending("0,0,3,4,0 1 3\n" + cycle + ",1,3,4,1 3\n"))["coverage"];
  };
  EXPECT_EQ(contests("2")["arbiter.round-robin.lower-input-won"], 1);
  EXPECT_EQ(contests("3")["arbiter.round-robin.lower-input-won"], 0);
  EXPECT_EQ(contests("1")["arbiter.round-robin.higher-input-won"], 0);
}

TEST_F(Regress, CoverageNeverSeesAFixedArbiterPreferAHigherInput) {
  const Json coverage = result_of(
      "[[scenario]]\nname = 'r'\ntopology = 'cube:3'\nrandom = {packets = 400, max_bytes = 3}\n"
      "[scenario.router]\narbiter = 'fixed'\nvcs = [1, 2]\nflit_bytes = [1, 4]\nports = ['all', "
      "'one']\n"
      "switching = ['wormhole', 'circuit', 'cut-through', 'store-and-forward']")["coverage"];
  EXPECT_GT(coverage["arbiter.fixed.lower-input-won"], 100);
  EXPECT_FALSE(coverage.contains("arbiter.fixed.higher-input-won"));
}

TEST_F(Regress, TheShippedSuitePassesAndHitsEveryBin) {
  const ProgramResult result = run_flitcube(
      {"regress", source_path("examples/regress/suite.toml"), "--out", folder_.path(""), "--json"});
  ASSERT_EQ(result.status, 0) << result.out << result.err;
  EXPECT_EQ(Json::parse(result.out)["never_hit"], Json::array());
}

TEST(Junit, UsersTextStaysText) {
  const std::string xml = junit_xml("s", {{{"<a>&\"\x01\xff", "", {"why"}, "line"},
                                           {.scenario = "b", .label = "seed=1", .seconds = 1.5}}});
  EXPECT_THAT(xml, HasSubstr(R"(<testsuites tests="2" failures="1" time="1.500">)"));
  EXPECT_THAT(xml, HasSubstr("classname=\"&#60;a&#62;&#38;&#34;?\xef\xbf\xbd\""));
  EXPECT_THAT(xml, HasSubstr(R"(<failure message="why">why&#10;reproduce: line)"));
  EXPECT_THAT(xml, HasSubstr(R"(<testcase classname="b" name="b seed=1" time="1.500"/>)"));
}

TEST(SuiteFile, MistakesAreRefusedWithTheirLine) {
  const auto read = [](const std::string& toml) {
    read_suite(LineReader::from_text("s.toml", toml), all_commands(), {});
  };
  const std::string scenario = "[[scenario]]\nname = 'a'\ncommand = 'send'\n";
  EXPECT_REFUSED(read(""), "'scenario' is missing");
  EXPECT_REFUSED(read("[scenario]\nname = 'a'"), "under [[scenario]]");
  EXPECT_REFUSED(read(scenario + "expect.deadlok = true"), "did you mean deadlock?");
  EXPECT_REFUSED(read(scenario + "expect.max_latency = 'low'"), "s.toml:4: max_latency");
  EXPECT_REFUSED(read(scenario + scenario), "s.toml:4: there is already");
}

}  // namespace
}  // namespace flitcube

#include <fmt/format.h>

#include "tests/app/experiments/experiment_files.h"

namespace flitcube {
namespace {

using RunCommand = ExperimentFiles;
using testing::HasSubstr;

constexpr const char* kTenants = R"(topology = "cube:4"
[job.a]
on = "00xx"
steps = 6
step = [{ compute = 300 }, { op = "all-reduce", bytes = "1KiB" }]
[job.b]
on = "01xx"
steps = 4
step = [{ op = "all-to-all", bytes = 200, algorithm = "ring" }, { compute = 500 }]
)";

std::string move_of(const std::string& job, const std::string& to, unsigned at) {
  return fmt::format("[migrate.move{2}]\njob = '{0}'\nto = '{1}'\nat = {2}\nbytes = '4KiB'\n", job,
                     to, at);
}

TEST_F(RunCommand, AFileWithOneWorkloadGivesWhatItsCommandGives) {
  const std::string layout =
      folder_.write("jobs.csv", "job,partition\na,1110\nb,10xx\nc,0111\nd,001x\n");
  const std::vector<std::pair<std::string, std::string>> cases{
      {"traffic", "rate 0.3 pattern transpose reply-flits 2 cycles 2000"},
      {"traffic", "rate 0.9 pattern hotspot:3:0.5 cycles 2000"},
      {"traffic", "outstanding 3 targets nodes:0,15 service-interval 9 cycles 2000"},
      {"traffic", "find-saturation true on 0xxx cycles 500"},
      {"send", "check-routes true packets " + source_path("examples/packets/request-reply.csv")},
      {"collective", "op all-gather on x0xx bytes 300 compare true"},
      {"migrate", "from 00xx to 1x1x bytes 1KiB compare true"},
      {"migrate", "from 000x to 111x bytes 1KiB reliable true background uniform:0.1"},
      {"compact", "bytes 1KiB layout " + layout}};
  for (const auto& [kind, options] : cases) {
    SCOPED_TRACE(options);
    std::string line = kind + " --topology cube:4 --set node.startup_cycles=3";
    std::string toml =
        fmt::format("topology = 'cube:4'\nnode.startup_cycles = 3\n[{}.one]\n", kind);
    const std::vector<std::string_view> words = split(options, " ");
    for (std::size_t at = 0; at < words.size(); at += 2) {
      line += fmt::format(" --{} {}", words[at], words[at + 1] == "true" ? "" : words[at + 1]);
      toml += fmt::format("{} = '{}'\n", words[at], words[at + 1]);
    }
    nlohmann::json command = json_of(line);
    const nlohmann::json file = run(toml);
    EXPECT_EQ(file["config"], command["config"]);
    for (const char* key : {"schema", "version", "command", "arguments", "config"})
      command.erase(key);
    EXPECT_EQ(file["workloads"]["one"], command);
  }
}

TEST_F(RunCommand, JobsOnSeparateSubcubesTakeTheCyclesThatTheyTakeAlone) {
  for (const char* settings : {"", "--set router.vcs=2", "--set router.ports=one"}) {
    const auto jobs = run(kTenants, std::string("--alone ") + settings)["workloads"];
    for (const char* key :
         {"cycles", "step_cycles", "blocked_cycles", "flit_hops", "bytes_verified"}) {
      for (const auto& job : jobs) EXPECT_EQ(job[key], job["alone"][key]) << key;
    }
    const auto call =
        json_of(std::string("collective --op all-reduce --on 00xx --bytes 1KiB ") + settings);
    EXPECT_EQ(jobs["a"]["cycles"], 6 * (300 + call["cycles"].get<int>()));
    EXPECT_EQ(jobs["a"]["bytes_verified"], 6 * 4 * 1024);
    EXPECT_EQ(jobs["a"]["steps"], 6);
  }
}

TEST_F(RunCommand, AMovedJobStandsStillForItsMoveAndLosesJustThat) {
  // Once while it computes, and once in a collective.
  for (const unsigned at : {100, 320}) {
    const auto result = run(kTenants + move_of("a", "10xx", at),
                            "--alone --set node.suspend_cycles=40 --set node.resume_cycles=7");
    const auto& job = result["workloads"]["a"];
    const auto& move = result["workloads"][fmt::format("move{}", at)];
    EXPECT_EQ(job["downtime"], move["cycles"]);
    EXPECT_EQ(job["cycles"], job["alone"]["cycles"].get<int>() + job["downtime"].get<int>());
    EXPECT_EQ(job["alone"]["downtime"], 0);
    EXPECT_EQ(move["bytes_verified"], 4 * 4096);
    EXPECT_EQ(move["alone"]["cycles"],
              json_of("migrate --from 00xx --to 10xx --bytes 4KiB")["cycles"].get<int>() + 47);
  }
}

TEST_F(RunCommand, AMoveWaitsUntilAnEarlierOneHasLeftItsPlace) {
  const auto result = run(kTenants + move_of("b", "00xx", 60) + move_of("a", "1x1x", 50));
  const auto& timeline = result["timeline"];
  ASSERT_EQ(timeline[3]["workload"], "move60");
  EXPECT_EQ(timeline[3]["start"], timeline[2]["end"]);
  EXPECT_GT(result["workloads"]["b"]["downtime"], 0);
}

TEST_F(RunCommand, ACompactionMovesTheJobsThatRun) {
  const auto result = run(std::string(kTenants) + "[compact.tidy]\nat = 400\nbytes = 2000\n",
                          "--set job.b.on=11xx");
  const auto& tidy = result["workloads"]["tidy"];
  EXPECT_EQ(tidy["largest_free"], 8);
  ASSERT_EQ(tidy["jobs_moved"], 1);
  const auto& moved = result["workloads"][tidy["moves"][0]["job"].get<std::string>()];
  EXPECT_EQ(moved["downtime"], tidy["cycles"]);
}

TEST_F(RunCommand, TrafficMovesWithItsJobAndEndsWithTheFiniteWorkloads) {
  const std::string flows = folder_.path("flows.csv");
  const auto result = run(kTenants + move_of("a", "11xx", 900) +
                              "[traffic.t]\njob = 'a'\nrate = 0.2\nsources-csv = '" + flows + "'\n",
                          "--alone");
  std::string sources;
  const std::string table = folder_.read("flows.csv");
  for (const std::string_view row : split(table, "\n"))
    sources += std::string(split(row, ",")[0]) + " ";
  EXPECT_EQ(sources, "source 0 1 2 3 12 13 14 15 ");
  const auto& traffic = result["workloads"]["t"];
  EXPECT_LT(traffic["offered"], traffic["alone"]["offered"]);
  EXPECT_NEAR(traffic["cycles"], result["workloads"]["a"]["cycles"], 400);
}

TEST_F(RunCommand, TrafficMakesTheSamePacketsAloneAndOthersThanItsTwin) {
  const auto loads = run(std::string(kTenants) +
                             "[traffic.x]\nrate = 0.3\n[traffic.y]\nrate = 0.3\nburst = "
                             "'20:40'\n[traffic.z]\nrate = 0.3\n",
                         "--alone")["workloads"];
  for (const char* name : {"x", "y", "z"}) {
    EXPECT_EQ(loads[name]["flit_hops"], loads[name]["alone"]["flit_hops"]);
    EXPECT_EQ(loads[name]["measured_packets"], loads[name]["alone"]["measured_packets"]);
    EXPECT_GT(loads[name]["latency"]["mean"], loads[name]["alone"]["latency"]["mean"]);
  }
  EXPECT_NE(loads["x"]["flit_hops"], loads["z"]["flit_hops"]);
}

TEST_F(RunCommand, AJobDoesNotWaitBehindTheWholeBacklogOfSaturatedTraffic) {
  const std::string toml =
      "topology = 'cube:3'\nrouter.ports = 'one'\n[traffic.t]\nrate = 2\n"
      "[job.a]\nsteps = 10\nstep = [{ op = 'all-reduce', bytes = 64 }]\n";
  const auto ten = run(toml)["workloads"];
  const auto forty = run(toml, "--set job.a.steps=40")["workloads"];
  EXPECT_NEAR(forty["a"]["cycles"].get<double>() / ten["a"]["cycles"].get<double>(), 4, 0.5);
  EXPECT_EQ(ten["t"]["saturated"], true);
  // What it holds back still counts as waiting.
  EXPECT_GT(ten["t"]["latency"]["max"], ten["a"]["cycles"].get<double>() / 2);
}

TEST_F(RunCommand, AWorkloadCountsItsCyclesFromItsStart) {
  const std::string toml = "topology = 'cube:3'\n[send.s]\npackets = '" +
                           source_path("examples/packets/request-reply.csv") + "'\n";
  const auto late = run(toml + "at = 5000\n");
  EXPECT_EQ(late["workloads"]["s"]["packets"], run(toml)["workloads"]["s"]["packets"]);
  EXPECT_EQ(late["cycles"], 5000 + late["workloads"]["s"]["cycles"].get<int>());
}

TEST_F(RunCommand, AMissedExpectationFailsTheRun) {
  const std::string toml =
      "topology = 'cube:3'\n[traffic.Control]\nexpect.at_most.latency.p999 = 100\n";
  EXPECT_EQ(run(toml)["ok"], true);
  const auto missed = run(toml, "--set traffic.control.expect.at_most.latency.p999=5", 1);
  EXPECT_EQ(missed["workloads"]["Control"]["ok"], false);
  EXPECT_THAT(missed["failed_checks"][0].get<std::string>(), HasSubstr("Control: latency.p999 is"));
}

TEST_F(RunCommand, RoutesOfTheUsersThatCanDeadlockAreNamedAndCannotHangTheRun) {
  const std::string toml = "topology = 'cube:2'\n[traffic.t]\nrate = 0.01\n[send.s]\npackets = '" +
                           source_path("examples/packets/square.csv") + "'\n";
  const auto result = run(toml, "", 1);
  EXPECT_EQ(result["deadlock"], true);
  EXPECT_EQ(result["routes_acyclic"], false);
  EXPECT_EQ(result["dependency_cycle"].size(), 4);
}

TEST_F(RunCommand, PoliciesThatCouldDeadlockTogetherAreKeptApart) {
  const auto result =
      run("topology = 'cube:4'\nrouter.vcs = 2\nrouter.buffer_flits = 2\n[traffic.a]\nrouting = "
          "'valiant'\nrate = 2\ncycles = 2000\n[traffic.b]\nrate = 2\ncycles = 2000\n");
  EXPECT_THAT(result["notices"].dump(), HasSubstr("b keeps to the upper virtual channels"));
}

TEST_F(RunCommand, RefusesABadFileWithItsLine) {
  const std::string tenants = kTenants;
  expect_refused(tenants + "[migrate.m]\nto = '11xx'\njob = 'c'\n",
                 "study.toml:12: job: there is no job named 'c'");
  expect_refused(tenants + "[traffic.t]\nrate = 0.1\njob = 'c'\n",
                 "study.toml:12: job: there is no job");
  expect_refused(tenants + "[traffic.t]\nrate = 0.1\ntargets = 'nodes:3,16'\n",
                 "study.toml:12: targets:");
  expect_refused(tenants + "[job.c]\nstep = [{ compute = 1 }]\non = 'nodes:15,4'\n",
                 "study.toml:12: on: the jobs 'b' and 'c' would both be on node 4");
  expect_refused(tenants + "[migrate.m]\njob = 'a'\nto = '01xx'\n",
                 "study.toml:12: to: the jobs 'b' and 'a' would both be");
  expect_refused(tenants + "[migrate.m]\njob = 'a'\nto = '1xxx'\n", "study.toml:12: to:");
  expect_refused(tenants + "[migrate.m]\nto = '11xx'\n", "study.toml:10: a move needs job or from");
  expect_refused(tenants + "[traffic.t]\nrat = 0.1\n",
                 "study.toml:11: [traffic.t] has no key 'rat'; did you mean");
  expect_refused(tenants + "[traffic.t]\nseed = 2\n",
                 "study.toml:11: 'seed' is a setting of the whole");
  expect_refused(tenants + "[traffic.t]\nrate = 0.1\noutstanding = 2\n",
                 "study.toml:12: outstanding makes a closed loop");
  expect_refused("router.vcs = 1\n" + tenants + "[traffic.t]\nrouting = 'valiant'\n",
                 "study.toml:11: valiant routing needs");
  expect_refused(tenants + "[traffic.t]\nfind-saturation = true\n", "needs a steady load");
  expect_refused(tenants + "[trafic.t]\n", "study.toml:10: the kind of a workload is 'trafic'");
  expect_refused(tenants + "[traffic]\nrate = 0.1\n", "study.toml:11: a workload needs a name");
  expect_refused(tenants + "[traffic.A]\n", "study.toml:10: there is already a workload named 'A'");
  expect_refused(tenants + "[job.c]\nstep = [{ bytes = 4 }]\n",
                 "study.toml:11: bytes is the size of op");
  expect_refused("topology = 'cube:4'\n", "there is no workload");
  expect_refused(tenants, "--set job.c.steps: it must be KIND.NAME.KEY", "--set job.c.steps=2");
  expect_refused(tenants, "--set job.a.steps: steps is '0'", "--set job.a.steps=0");
  expect_refused(tenants, "only moves and the traffic beside them", "--fail-link 0-1@5");
}

TEST_F(RunCommand, SweepsAndRegressionsVaryTheKeysOfWorkloads) {
  folder_.write("study.toml", kTenants + move_of("a", "10xx", 100));
  const std::string keys =
      "command = 'run'\nfile = 'study.toml'\nmigrate.move100.to = ['10xx', "
      "'11xx']\njob.a.step.1.bytes = [64, 128]\n";
  EXPECT_EQ(run_line("sweep " + folder_.write("sweep.toml", keys) + " --out " + folder_.path("out"))
                .status,
            0);
  const std::string table = folder_.read("out/results.csv");
  EXPECT_EQ(split(table, "\n").size(), 5);
  EXPECT_THAT(table, HasSubstr("workloads.a.downtime"));
  const auto regress = [&](const std::string& bytes) {
    return run_line("regress " +
                    folder_.write("suite.toml",
                                  "[[scenario]]\nname = 's'\n" + keys +
                                      "expect.at_least.workloads.a.bytes_verified = " + bytes) +
                    " --out " + folder_.path("runs"))
        .status;
  };
  EXPECT_EQ(regress("1536"), 0);
  EXPECT_EQ(regress("1537"), 1);
}

TEST_F(RunCommand, TheExampleSaysHowLongOneTenantStandsStillAndWhatTheOtherLoses) {
  const auto tenants =
      json_of("run --alone " + source_path("examples/experiments/two-tenants.toml"))["workloads"];
  EXPECT_EQ(tenants["first"]["downtime"], tenants["move"]["cycles"]);
  EXPECT_GT(tenants["second"]["cycles"], tenants["second"]["alone"]["cycles"]);
}

}  // namespace
}  // namespace flitcube

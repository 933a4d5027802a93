#include "app/batch/sweep.h"

#include <gmock/gmock.h>
#include <sys/stat.h>

#include <csignal>
#include <fstream>
#include <thread>

#include "app/commands/commands.h"
#include "models/sources/source_files.h"
#include "sw/base/text.h"
#include "tests/support/program.h"
#include "tests/support/refusal.h"

namespace flitcube {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

std::vector<std::string> lines_of_sweep(const std::string& toml,
                                        const std::vector<Setting>& overrides = {}) {
  const std::vector<Command> commands = all_commands();
  const Sweep sweep = read_sweep(LineReader::from_text("s.toml", toml), commands, overrides);
  std::vector<std::string> lines;
  for (const Point& point : sweep.matrix.points()) {
    lines.push_back(joined(sweep.matrix.arguments(point), " "));
  }
  return lines;
}

TEST(SweepFile, ListsAndRangesMultiplyInTheOrderOfTheFile) {
  EXPECT_THAT(lines_of_sweep("command = 'traffic'\nrate = {from = 0.1, to = 0.3, step = 0.1}\n"
                             "packet_flits = 4\n[router]\nvcs = [1, 2]"),
              ElementsAre("traffic --rate 0.1 --packet-flits 4 --set router.vcs=1",
                          "traffic --rate 0.1 --packet-flits 4 --set router.vcs=2",
                          "traffic --rate 0.2 --packet-flits 4 --set router.vcs=1",
                          "traffic --rate 0.2 --packet-flits 4 --set router.vcs=2",
                          "traffic --rate 0.3 --packet-flits 4 --set router.vcs=1",
                          "traffic --rate 0.3 --packet-flits 4 --set router.vcs=2"));
}

TEST(SweepFile, ACaseKeepsItsValuesTogether) {
  EXPECT_THAT(lines_of_sweep("command = 'migrate'\nbytes = 8\n[[case]]\nfrom = '0x'\nto = '1x'\n"
                             "[[case]]\nfrom = '00x'\nto = '11x'\nbytes = 9\nno-skip = true"),
              ElementsAre("migrate --bytes 8 --from 0x --to 1x",
                          "migrate --from 00x --to 11x --bytes 9 --no-skip"));
}

TEST(SweepFile, TheCommandLineTakesThePlaceOfAList) {
  EXPECT_THAT(lines_of_sweep("command = 'traffic'\nseed = [1, 2, 3]", {{"seed", "7"}}),
              ElementsAre("traffic --seed 7"));
}

TEST(SweepFile, EachRtlParameterIsAnAxisAndKeepsItsCase) {
  EXPECT_THAT(
      lines_of_sweep(
          "command = 'traffic'\nrtl-param.Fifo_DEPTH = [1, 2]\n[RTL_param]\nMODE = ['', 'age']"),
      ElementsAre("traffic --rtl-param Fifo_DEPTH=1",
                  "traffic --rtl-param Fifo_DEPTH=1 --rtl-param MODE=age",
                  "traffic --rtl-param Fifo_DEPTH=2",
                  "traffic --rtl-param Fifo_DEPTH=2 --rtl-param MODE=age"));
  EXPECT_REFUSED(lines_of_sweep("command = 'traffic'\nrtl-param.'A,B' = 1"),
                 "s.toml:2: 'A,B' cannot");
  EXPECT_REFUSED(lines_of_sweep("command = 'paths'\nrtl-param.A = 1"), "nor an option of paths");
}

TEST(RunRecord, ANoticeIsNoPartOfAnError) {
  EXPECT_EQ(record_of({2, "", "flitcube: note: It is short.\nflitcube: no such node\n"}).error(),
            "no such node");
  const RunRecord noted = record_of(
      {0, R"({"cycles":3,"notices":["It is short."]})", "flitcube: note: It is short.\n"});
  EXPECT_EQ(noted.error(), "");
  EXPECT_THAT(noted.notices, ElementsAre("It is short."));
  EXPECT_EQ(noted.fields, Json({{"cycles", 3}}));
}

TEST(SweepFile, MistakesAreRefusedWithTheirLine) {
  EXPECT_REFUSED(lines_of_sweep("comand = 'traffic'"), "did you mean command?");
  EXPECT_REFUSED(lines_of_sweep("command = 'trafic'"), "did you mean traffic?");
  EXPECT_REFUSED(lines_of_sweep("command = 'sweep'"), "cannot be run by one");
  EXPECT_REFUSED(lines_of_sweep("command = 'traffic'\nraet = 1"), "s.toml:2: 'raet'");
  EXPECT_REFUSED(lines_of_sweep("command = 'traffic'\nrate = []"), "empty list");
  EXPECT_REFUSED(lines_of_sweep("command = 'traffic'\nhtml = 'a'"), "output file");
}

TEST(SweepFile, AnAbsurdSizeIsRefusedWithItsCount) {
  EXPECT_REFUSED(lines_of_sweep("command = 'traffic'\nseed = {from = 1, to = 1000}\n"
                                "cycles = {from = 1, to = 1000}\nwarmup = {from = 1, to = 1000}"),
                 "1,000,000,000 runs");
}

class SweepRun : public testing::Test {
 protected:
  SweepRun() {
    folder_.write("a.csv", "cycle,source,target,bytes\n0,0,3,40\n0,1,3,40\n");
    folder_.write("b $(x).csv", kSecondFile);
    folder_.write("s.toml",
                  "command = 'send'\ntopology = 'cube:2'\npackets = ['a.csv', 'b $(x).csv']\n"
                  "router.buffer_flits = [1, 8]\n");
  }

  Arguments sweep_into(const std::string& out, const Arguments& more = {}) const {
    Arguments words{flitcube_path(), "sweep", folder_.path("s.toml"), "--out", folder_.path(out)};
    words.insert(words.end(), more.begin(), more.end());
    return words;
  }

  std::string table_of(const std::string& out, const Arguments& more = {}) const {
    const ProgramResult result = Process(sweep_into(out, more)).wait();
    EXPECT_EQ(result.status, 0) << result.out << result.err;
    return folder_.read(out + "/results.csv");
  }

  std::map<std::string, std::filesystem::file_time_type> records_in(const std::string& out) const {
    std::map<std::string, std::filesystem::file_time_type> records;
    for (const auto& entry : std::filesystem::directory_iterator(folder_.path(out + "/runs"))) {
      records[entry.path()] = entry.last_write_time();
    }
    return records;
  }

  // The third point then waits on a pipe, which opens when that point has started.
  std::string stall_third_point() const {
    std::string pipe = folder_.path("b $(x).csv");
    std::filesystem::remove(pipe);
    EXPECT_EQ(mkfifo(pipe.c_str(), 0600), 0);
    return pipe;
  }

  // Runs the sweep in its own folder, before and after `change`.
  void expect_resuming_to_see(const std::function<void()>& change) {
    const auto table = [&](const std::string& out) {
      Process(sweep_into(out), folder_.path("")).wait();
      return folder_.read(out + "/results.csv");
    };
    const std::string before = table("out");
    change();
    const std::string resumed = table("out");
    EXPECT_NE(resumed, before);
    std::filesystem::remove_all(folder_.path("fresh"));
    EXPECT_EQ(resumed, table("fresh"));
  }

  static constexpr const char* kSecondFile = "cycle,source,target,bytes\n5,2,1,100\n";
  ScratchFolder folder_;
};

TEST_F(SweepRun, ARowHoldsWhatItsCommandPrints) {
  const Json alone = Json::parse(
      run_flitcube({"send", "--topology", "cube:2", "--packets", folder_.path("a.csv"), "--json"})
          .out);
  const std::string table = table_of("out");
  const auto rows = split(table, "\n");
  ASSERT_EQ(rows.size(), 5U);
  EXPECT_THAT(rows[0], HasSubstr("topology,packets,router.buffer_flits,status,routing,cycles,"));
  EXPECT_THAT(rows[2], HasSubstr("cube:2,a.csv,8,ok,dor," + alone["cycles"].dump() + ","));
}

TEST_F(SweepRun, TheTableHasAColumnOfNoticesOnlyIfSomeRunHasOne) {
  folder_.write("s.toml", "command = 'topology'\ntopology = ['cube:1', 'cube:2']\n");
  EXPECT_THAT(table_of("out"), testing::Not(HasSubstr("notices")));
  const std::string file = records_in("out").begin()->first;
  RunRecord record = load_record(file).value();
  record.notices = {"One, first.", "Two."};
  save_record(file, record);
  EXPECT_THAT(table_of("out"),
              testing::AllOf(HasSubstr(",notices,error\n"), HasSubstr(",\"One, first. Two.\",\n")));
}

TEST_F(SweepRun, OneJobAndManyGiveTheSameTable) {
  EXPECT_EQ(table_of("one", {"--jobs", "1"}), table_of("many", {"--jobs", "4"}));
}

TEST_F(SweepRun, SlurmGivesTheSameTableWhateverTheUserHasSqueueList) {
  Arguments words = sweep_into("on 100% slurm", {"--slurm"});
  words.insert(words.begin(), {source_path("scripts/with-slurm"), "env", "SQUEUE_STATES=R",
                               "SQUEUE_PARTITION=other"});
  const ProgramResult result = Process(words).wait();
  ASSERT_EQ(result.status, 0) << result.out << result.err;
  EXPECT_EQ(folder_.read("on 100% slurm/results.csv"), table_of("here"));
}

TEST_F(SweepRun, ASweepKilledHalfwayResumesToTheSameTable) {
  const std::string whole = table_of("whole");
  const std::string pipe = stall_third_point();
  Process sweep(sweep_into("out", {"--jobs", "1"}));
  const std::ofstream started(pipe);
  while (!std::filesystem::exists(folder_.path("out/results.csv")) ||
         split(folder_.read("out/results.csv"), "\n").size() < 3) {
    std::this_thread::sleep_for(std::chrono::milliseconds(50));
  }
  kill(sweep.id(), SIGKILL);
  EXPECT_EQ(sweep.wait().status, 128 + SIGKILL);
  EXPECT_THAT(whole, testing::StartsWith(folder_.read("out/results.csv")));
  const auto finished = records_in("out");
  EXPECT_EQ(finished.size(), 2U);

  std::filesystem::remove(pipe);
  folder_.write("b $(x).csv", kSecondFile);
  EXPECT_EQ(table_of("out"), whole);
  EXPECT_THAT(records_in("out"), testing::IsSupersetOf(finished));
}

TEST_F(SweepRun, AnInterruptionLeavesTheFinishedRows) {
  const std::string whole = table_of("whole");
  const std::string pipe = stall_third_point();
  Process sweep(sweep_into("out", {"--jobs", "1"}));
  const std::ofstream started(pipe);
  kill(sweep.id(), SIGTERM);
  const ProgramResult result = sweep.wait();
  EXPECT_EQ(result.status, 128 + SIGTERM);
  EXPECT_THAT(result.err, HasSubstr("interrupted after 2 of 4 runs"));
  const std::string table = folder_.read("out/results.csv");
  EXPECT_THAT(whole, testing::StartsWith(table));
  EXPECT_EQ(split(table, "\n").size(), 3U);
}

TEST_F(SweepRun, ASecondSweepIntoTheSameFolderIsRefused) {
  const std::string pipe = stall_third_point();
  const Process first(sweep_into("out", {"--jobs", "1"}));
  const std::ofstream started(pipe);
  const ProgramResult second = Process(sweep_into("out/.")).wait();
  EXPECT_EQ(second.status, 2);
  EXPECT_THAT(second.err, HasSubstr("in use by another sweep"));
}

TEST_F(SweepRun, ResumingSeesAFileNamedByAnotherChangeWithTheSameSizeAndTime) {
  folder_.write("s.toml", "command = 'topology'\nconfig = 'c.toml'\n");
  folder_.write("c.toml", "topology = 'file:g.csv'\n");
  const std::string graph = folder_.write("g.csv", "a,b\n0,1\n1,2\n2,3\n");
  expect_resuming_to_see([&] {
    const auto time = std::filesystem::last_write_time(graph);
    std::ofstream(graph) << "a,b\n0,1\n0,2\n0,3\n";
    std::filesystem::last_write_time(graph, time);
  });
}

TEST_F(SweepRun, ResumingSeesABookSimNetworkChangeOrBeFoundElsewhere) {
  folder_.write("s.toml", "command = 'traffic'\nbooksim = 'study/net.cfg'\ncycles = 300\n");
  folder_.write("study/net.cfg",
                "topology = anynet; routing_function = min; network_file = links; num_vcs = 1;");
  const std::string pair = "router 0 node 0 router 1\nrouter 1 node 1\n";
  folder_.write("study/links", pair);
  expect_resuming_to_see(
      [&] { folder_.write("study/links", pair + "router 2 node 2 router 1\n"); });
  expect_resuming_to_see([&] { folder_.write("links", pair); });
}

TEST_F(SweepRun, ResumingSeesAnyFileOfTheRtlChangeComeOrGo) {
  write_sources(shipped_folder("rtl"), folder_.path("rtl"));
  folder_.write(
      "s.toml",
      "command = 'send'\ntopology = 'cube:4'\npackets = 'a.csv'\nrtl-dir = ['', 'rtl']\n");
  // A refusal tells that the point ran again, and takes no compiler.
  const auto expect_a_refusal_after = [&](const std::function<void()>& change) {
    const SourceFiles before = router_sources(folder_.path("rtl"));
    expect_resuming_to_see(change);
    std::filesystem::remove_all(folder_.path("rtl"));
    write_sources(before, folder_.path("rtl"));
  };
  expect_a_refusal_after([&] { folder_.write("rtl/extra.v", "module"); });
  expect_a_refusal_after([&] { folder_.write("rtl/flitcube_lowest.sv", "module"); });
  expect_a_refusal_after([&] { std::filesystem::remove(folder_.path("rtl/flitcube_lowest.sv")); });
}

TEST_F(SweepRun, ResumingRunsNothingAgainForAFileThatWasOnlyTouched) {
  table_of("out");
  const auto records = records_in("out");
  folder_.write("a.csv", folder_.read("a.csv"));
  table_of("out");
  EXPECT_EQ(records_in("out"), records);
}

TEST_F(SweepRun, SynthesisGetsTheRtlParametersOfItsPoint) {
  SourceFiles files = shipped_folder("rtl");
  std::string& router = files.at("flitcube_router.sv");
  router.insert(router.find("parameter int TAG_BITS"), "parameter int MASK = 0,\n");
  const std::string word = "FullWordBits'(word)";
  router.insert(router.find(word) + word.size(), " ^ MASK");
  write_sources(files, folder_.path("rtl"));
  folder_.write("s.toml",
                "command = 'synth'\ntopology = 'cube:1'\narea-only = true\nsynth.area-only = true\n"
                "rtl-param.MASK = [0, 255]\n[router]\nflit_bytes = 1\nbuffer_flits = 1\n");
  const std::string table = table_of("out", {"--rtl-dir", folder_.path("rtl")});
  const auto rows = split(table, "\n");
  const auto columns = split(rows[0], ",");
  const auto luts = std::ranges::find(columns, "luts") - columns.begin();
  EXPECT_NE(split(rows[1], ",").at(luts), split(rows[2], ",").at(luts));
}

TEST_F(SweepRun, AChangedInputOrADamagedRecordIsRunAgain) {
  const std::string before = table_of("out");
  for (const auto& record : records_in("out")) std::ofstream(record.first) << "{\"status\":";
  EXPECT_EQ(table_of("out"), before);
  for (const auto& record : records_in("out")) {
    std::string text = folder_.read(record.first);
    std::ofstream(record.first) << text.insert(text.find("\"cycles\":") + 9, "7");
  }
  EXPECT_EQ(table_of("out"), before);
  folder_.write("a.csv", kSecondFile);
  EXPECT_NE(table_of("out"), before);
}

TEST_F(SweepRun, PointsWithOneRouterShareItsSynthesis) {
  folder_.write("a.csv", "cycle,source,target,bytes\n0,0,1,40\n");
  folder_.write("s.toml",
                "command = 'send'\ntopology = 'cube:1'\npackets = 'a.csv'\nlink.cycles = [1, 2]\n"
                "synth = true\n[router]\nflit_bytes = 1\nbuffer_flits = 2\n");
  const std::string table = table_of("out");
  EXPECT_EQ(records_in("out").size(), 3U);
  const auto rows = split(table, "\n");
  const auto columns = split(rows[0], ",");
  const auto cell = [&](std::string_view column) {
    const auto place = std::ranges::find(columns, column) - columns.begin();
    return parse_real(split(rows[2], ",").at(place), column, 1, 1e6);
  };
  EXPECT_GT(cell("luts"), 20);
  EXPECT_DOUBLE_EQ(cell("latency_ns"), cell("latency.mean") * 1000 / cell("fmax_mhz"));
}

TEST_F(SweepRun, AFailedPointIsRecordedAndSpoilsNoOther) {
  folder_.write("s.toml",
                "command = 'send'\ntopology = 'cube:2'\npackets = 'a.csv'\n"
                "router.arbiter = ['=1+1', 'fixed']\n");
  EXPECT_EQ(Process(sweep_into("out")).wait().status, 1);
  const std::string table = folder_.read("out/results.csv");
  EXPECT_THAT(split(table, "\n"),
              ElementsAre(HasSubstr(",error"),
                          testing::AllOf(HasSubstr("\"'=1+1\",refused,"), HasSubstr("one of")),
                          HasSubstr("fixed,ok,")));
}

TEST_F(SweepRun, ASweepOfBadInputAloneLeavesTheOldTable) {
  const std::string before = table_of("out");
  const ProgramResult result = Process(sweep_into("out", {"--topology", "cube:99"})).wait();
  EXPECT_EQ(result.status, 2);
  EXPECT_THAT(result.err, HasSubstr("every point was refused"));
  EXPECT_EQ(folder_.read("out/results.csv"), before);
}

}  // namespace
}  // namespace flitcube

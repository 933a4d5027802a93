#include "app/formats/flow_file.h"

#include <fmt/format.h>

#include "tests/app/experiments/experiment_files.h"
#include "tests/support/refusal.h"

namespace flitcube {
namespace {

// Such as `0>1:120 MB/s`.
std::string flows_in(const std::string& text, const RankMapping& ranks = {0, 1, 2, 3}) {
  const FlowFile file = read_flow_file(LineReader::from_text("f", text), ranks);
  std::string words;
  for (const FlowWeight& flow : file.flows)
    words += fmt::format("{}>{}:{} ", flow.source, flow.target, flow.weight);
  return words + (file.has_bandwidths ? "MB/s" : "weights");
}

TEST(FlowFile, IsATableATaskGraphOrAMatrix) {
  for (const char* text :
       {"source,target,weight\n0,1,120\n1,2,4.5\n", "0 1 120\n1 2 4.5\n",
        "0 120 0\n0 0 4.5\n0 0 0\n", "Loads\n0;120;0;0\n0;0;4,5;0\n0;0;0;0\n0;0;0;0\n",
        ",0,1,2\n0,0,120,0\n1,0,0,4.5\n2,0,0,0\n", ",a,b,c\na,0,120,0\nb,0,0,4.5\nc,0,0,0\n",
        "0,1,2,3\n0,120,0,0\n0,0,4.5,0\n0,0,0,0\n0,0,0,0\n"}) {
    EXPECT_EQ(flows_in(text), "0>1:120 1>2:4.5 weights") << text;
  }
  for (const char* text : {"# tasks\n3\n# from, to, MB/s\n0 1 120\n1 2 4.5\n",
                           "Source;Target;mb/s\n0;1;120\n1;2;4,5\n"}) {
    EXPECT_EQ(flows_in(text), "0>1:120 1>2:4.5 MB/s") << text;
  }
}

TEST(FlowFile, LeavesOutTheFlowsBetweenTasksOfOneNode) {
  EXPECT_EQ(flows_in("3\n0 1 9\n1 2 5\n", {7, 7, 4}), "7>4:5 MB/s");
}

TEST(FlowFile, ThatIsWrongOrAmbiguousNamesTheLineAndTheCause) {
  EXPECT_REFUSED(flows_in("0 1 5\n1 2 5\n2 3 5\n"), "f:2: this could be a matrix or three flows");
  EXPECT_REFUSED(flows_in("2\n0 2 5\n"), "f:2: target is '2'");
  EXPECT_REFUSED(flows_in("9\n0 8 5\n"), "f:2: task 8 has no node");
  EXPECT_REFUSED(flows_in("3\n0 1\n"), "f:2: a flow is its source");
  EXPECT_REFUSED(flows_in("0 1 1 1\n1 0 1 1\n"), "f:1: a matrix must be square");
  EXPECT_REFUSED(flows_in("0 1 1 1\n1 0 1\n1 1 0 1\n1 1 1 0\n"),
                 "f:2: this row of the matrix has 3");
  EXPECT_REFUSED(flows_in("source,target,weight,MB/s\n0,1,1,\n1,2,,1\n"),
                 "f:3: all rows need a weight");
  EXPECT_REFUSED(flows_in("0 0\n0 0\n"), "no flow");
}

class TaskGraph : public ExperimentFiles {
 protected:
  // The bytes a cycle of each flow, by `source,target`.
  std::map<std::string, double> offered(const std::string& file, const std::string& more) const {
    json_of(fmt::format(
        "traffic --topology cube:3 --cycles 2000000 --pattern file:{} --flows-csv {} {}",
        folder_.write("tasks", file), folder_.path("flows.csv"), more));
    std::map<std::string, double> bytes;
    const std::string table = folder_.read("flows.csv");
    for (const std::string_view row : split(table, "\n")) {
      const std::vector<std::string_view> cells = split(row, ",");
      if (cells[0] != "source")
        bytes[fmt::format("{},{}", cells[0], cells[1])] = std::stod(std::string(cells[8]));
    }
    return bytes;
  }
};

TEST_F(TaskGraph, GivesItsFlowsTheirMegabytesASecondOrTheirSharesOfARate) {
  using testing::DoubleNear;
  using testing::ElementsAre;
  using testing::Pair;
  const std::string tasks = "# tasks\n3\n# from, to, MB/s\n0 1 120\n1 2 45\n";
  EXPECT_THAT(
      offered(tasks, "--set clock.mhz=200"),
      ElementsAre(Pair("0,1", DoubleNear(0.6, 0.015)), Pair("1,2", DoubleNear(0.225, 0.008))));
  const std::string mapping = " --mapping " + folder_.write("m.csv", "task,node\n0,7\n1,4\n2,5\n");
  EXPECT_THAT(
      offered(tasks, "--on 1xx --rate-bytes 0.825" + mapping),
      ElementsAre(Pair("4,5", DoubleNear(0.45, 0.012)), Pair("7,4", DoubleNear(1.2, 0.03))));
  EXPECT_THAT(offered("0 500\n0 0\n", "--flow-unit MB/s"),
              ElementsAre(Pair("0,1", DoubleNear(0.5, 0.015))));
}

}  // namespace
}  // namespace flitcube

#include <gmock/gmock.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "sw/base/text.h"
#include "tests/support/commands.h"

namespace flitcube {
namespace {

using testing::HasSubstr;

class Reports : public testing::Test {
 protected:
  // A word that starts with @ names a file of the scratch folder.
  ProgramResult run(const std::string& line) const {
    std::vector<std::string> words;
    for (const std::string_view word : split(line, " ")) {
      words.push_back(word[0] == '@' ? folder.path(std::string(word.substr(1)))
                                     : std::string(word));
    }
    return run_flitcube(words);
  }

  nlohmann::json json(const std::string& line) const {
    const ProgramResult result = run(line + " --json");
    EXPECT_EQ(result.status, 0) << line << ": " << result.err;
    return nlohmann::json::parse(result.out);
  }

  // Of a CSV file whose cells are all filled: over its rows that end in `ending`.
  double sum(const std::string& file, std::string_view column, std::string_view ending = "") const {
    const std::string text = folder.read(file);
    const std::vector<std::string_view> lines = split(text, "\n");
    const std::vector<std::string_view> names = split(lines.at(0), ",");
    const auto index = std::ranges::find(names, column) - names.begin();
    double total = 0;
    for (std::size_t line = 1; line < lines.size(); ++line) {
      if (!lines[line].ends_with(ending)) continue;
      total += std::stod(std::string(split(lines[line], ",").at(index)));
    }
    return total;
  }

  ScratchFolder folder;
};

// Node 1's packet takes the link to node 3 first, and node 0's waits for it at node 1.
TEST_F(Reports, ChargeAWaitToTheChannelThatWasWanted) {
  folder.write("two.csv", "cycle,source,target,bytes\n0,0,3,16\n0,1,3,16\n");
  const auto result = json("send --topology cube:2 --packets @two.csv --channels-csv @out");
  EXPECT_EQ(result["blocked_cycles"], 3);
  EXPECT_THAT(folder.read("out"), testing::ContainsRegex("\n1,3,1,[0-9.]+,3,0,10,link\n"));
  EXPECT_EQ(sum("out", "blocked"), 3);
  EXPECT_DOUBLE_EQ(sum("out", "use", "link") * result["cycles"].get<double>(), 15);
}

TEST_F(Reports, ListChannelsThatAddUpToTheCountersOnEveryCommandAndEngine) {
  folder.write("in.csv", "cycle,source,target,bytes\n0,1,0,900\n0,2,0,900\n0,3,0,900\n");
  folder.write("layout.csv", "job,partition\na,00x\nb,11x\n");
  for (const std::string command :
       {"send --topology cube:2 --packets @in.csv --set router.ports=one",
        "migrate --from 00x --to 1x1 --bytes 900",
        "migrate --from 000x --to 11x1 --bytes 90 --background uniform:0.2 --set router.vcs=2",
        "compact --layout @layout.csv --bytes 900", "verify --topology cube:2 --bytes 40",
        ("fragmentation --topology cube:3 --sizes uniform:4 --jobs 100 --compaction serial "
         "--bytes 40")}) {
    const std::string options = " --set router.buffer_flits=3 --channels-csv @";
    const auto result = json(command + options + "fast");
    EXPECT_EQ(sum("fast", "blocked"), result["blocked_cycles"]) << command;
    EXPECT_EQ(sum("fast", "starved"), result["credit_wait_cycles"]) << command;
    EXPECT_GT(sum("fast", "starved"), 0) << command;
    json(command + options + "pins --engine pins");
    EXPECT_EQ(folder.read("pins"), folder.read("fast")) << command;
  }
}

TEST_F(Reports, RefuseChannelsWhereNoFlitMoves) {
  expect_refusal(run("fragmentation --topology cube:3 --channels-csv @out"),
                 "--channels-csv needs --compaction");
}

TEST_F(Reports, ListFlowsAndSourcesThatAddUpToTheRun) {
  const auto result = json(
      "traffic --topology cube:3 --rate 0.4 --cycles 3000 --reply-flits 2 --flows-csv @flows "
      "--sources-csv @sources");
  for (const char* file : {"flows", "sources"}) {
    for (const char* key : {"offered", "accepted", "offered_bytes", "goodput"}) {
      EXPECT_NEAR(sum(file, key) / 8, result[key], 1e-9) << file << " " << key;
    }
    EXPECT_EQ(sum(file, "packets"), result["measured_packets"]);
  }
  EXPECT_GT(result["fairness"]["jain"], 0.98);
}

TEST_F(Reports, LeaveTheLatencyOfAFlowThatDeliveredNothingEmpty) {
  json(
      "traffic --topology cube:2 --pattern hotspot:0:1 --rate 2 --cycles 400 --set "
      "router.arbiter=fixed --flows-csv @flows");
  EXPECT_THAT(folder.read("flows"), testing::ContainsRegex("\n[23],0,[0-9.]+,0,,,[12],0,"));
}

// With one-byte flits, the headers of a 5-cube take one to three of them.
TEST_F(Reports, CountTheSamePayloadWhateverTheFlitsAndHeaders) {
  const std::string traffic =
      "traffic --topology cube:5 --packet-bytes 10 --rate-bytes 0.2 --cycles 4000 --set "
      "router.flit_bytes=";
  const auto narrow = json(traffic + "1");
  const auto wide = json(traffic + "8");
  EXPECT_EQ(narrow["offered_bytes"], wide["offered_bytes"]);
  const double packets = wide["measured_packets"].get<double>() / 32 / 4000;
  EXPECT_DOUBLE_EQ(wide["offered_bytes"], 10 * packets);
  EXPECT_DOUBLE_EQ(wide["offered"], 3 * packets);
  EXPECT_NEAR(narrow["offered"], 12 * packets, 0.05 * packets);
  EXPECT_NEAR(narrow["goodput"], 0.2, 0.01);
  EXPECT_NEAR(wide["goodput"], 0.2, 0.01);

  const auto in_flits = json(
      "traffic --topology cube:5 --pattern bitcomp --packet-flits 8 --set router.flit_bytes=1");
  EXPECT_DOUBLE_EQ(in_flits["goodput"], in_flits["accepted"].get<double>() * 5 / 8);
}

TEST_F(Reports, RefuseBytesThatMeanNothing) {
  for (const auto& [options, cause] : {std::pair{"--packet-bytes 0", "1 or more"},
                                       {"--packet-bytes 2MiB", "--packet-bytes"},
                                       {"--packet-bytes 8 --packet-flits 2", "give one"},
                                       {"--rate-bytes 1 --rate 1", "give one"},
                                       {"--rate-bytes 1 --packet-flits 1", "all header"},
                                       {"--rate-bytes 900", "past the limit"}}) {
    expect_refusal(run(std::string("traffic --topology cube:2 ") + options), cause);
  }
}

TEST_F(Reports, SayInWordsWhereTransposeIsCongested) {
  const std::string text =
      run("traffic --topology cube:8 --pattern transpose --rate 0.3 --warmup 300 --cycles 1500")
          .out;
  EXPECT_THAT(text, HasSubstr("rooted in 16 links in dimension 4, which are full"));
  EXPECT_THAT(text, HasSubstr("most loaded are 32 links in dimensions 3 and 4"));
  EXPECT_THAT(text, HasSubstr("Long flows are starved beside short ones"));
}

TEST_F(Reports, FindANarrowLink) {
  folder.write("links.csv", "a,b,cycles_per_flit\n2,6,4\n");
  const auto diagnosis =
      json("traffic --topology cube:3 --links @links.csv --rate 0.8 --cycles 4000")["diagnosis"];
  ASSERT_EQ(diagnosis["root_count"], 2);
  for (const auto& root : diagnosis["roots"]) {
    EXPECT_EQ(root["from"].get<int>() + root["to"].get<int>(), 8);
    EXPECT_EQ(root["limit"], "narrow-link");
    EXPECT_NEAR(root["use"], 0.25, 0.01);
  }
}

TEST_F(Reports, GiveASearchItsLimitAndItsRateInBytes) {
  const auto result = json(
      "traffic --topology cube:3 --pattern hotspot:6:1 --packet-bytes 10 --find-saturation --set "
      "router.ports=one");
  EXPECT_DOUBLE_EQ(result["saturation_bytes"], result["saturation"].get<double>() * 10 / 4);
  EXPECT_EQ(result["diagnosis"]["where"], "the ejection channel of node 6");
  EXPECT_GT(result["diagnosis"]["rate"], result["saturation"]);
}

}  // namespace
}  // namespace flitcube

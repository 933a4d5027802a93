#include "app/report/html.h"

#include <gmock/gmock.h>

#include <nlohmann/json.hpp>

#include "app/report/page_network.h"
#include "sw/topology/kinds/hypercube.h"

namespace flitcube {
namespace {

using nlohmann::ordered_json;

std::string page_of(ordered_json result, const Outcome& outcome = {}) {
  const Hypercube cube(3);
  result.emplace("command", "compact");
  result.emplace("arguments", ordered_json::array());
  return html_report(result, outcome, &cube, {});
}

// What a browser would read: the text up to the first tag.
ordered_json data_of(const ordered_json& result, const Outcome& outcome = {}) {
  const std::string page = page_of(result, outcome);
  const std::size_t begin = page.find('>', page.find("id=\"report\"")) + 1;
  return ordered_json::parse(page.substr(begin, page.find('<', begin) - begin));
}

ordered_json layout_of(const std::string& job, const std::string& partition) {
  return {{"layout", ordered_json::array({{{"job", job}, {"partition", partition}}})}};
}

TEST(HtmlReport, KeepsMarkupInANameAsData) {
  const std::string name = "</script><!--<script>REPORT_DATA";
  EXPECT_EQ(data_of(layout_of(name, "000"))["result"]["layout"][0]["job"], name);
}

TEST(HtmlReport, ShowsANameThatIsNotUtf8) {
  EXPECT_EQ(data_of(layout_of("caf\xe9!", "000"))["result"]["layout"][0]["job"], "caf\uFFFD!");
}

TEST(HtmlReport, ListsAPartitionAsRunsOfNodes) {
  EXPECT_EQ(data_of(layout_of("a", "*1*"))["partitions"]["*1*"].dump(), "[[2,2],[6,2]]");
}

TEST(HtmlReport, LeavesOutEachWorkloadsListOfPackets) {
  const auto result =
      ordered_json::parse(R"({"workloads": {"packets": {"packets": [1], "rows": 1}}})");
  EXPECT_EQ(data_of(result)["result"]["workloads"].dump(), R"({"packets":{"rows":1}})");
}

TEST(HtmlReport, CutsALongTraceBetweenPackets) {
  constexpr unsigned kHops = 7;
  Trace trace;
  for (std::uint32_t packet = 0; trace.uses.size() <= kMaxPageChannelUses; ++packet) {
    trace.packets.emplace_back();
    trace.uses.insert(trace.uses.end(), kHops, {.packet = packet});
  }
  const Outcome of_packets{.detail = {{"packets", ordered_json::array()}},
                           .observed = {.trace = trace}};
  const ordered_json shown = data_of(ordered_json::object(), of_packets)["streams"];
  EXPECT_EQ(shown["is_cut"], true);
  EXPECT_EQ(shown["rows"].size(), kMaxPageChannelUses / kHops);
  EXPECT_EQ(shown["rows"].back()[4].size(), kHops);
}

TEST(HtmlReport, ThinsStreamsBySenderAndKeepsTheEndOfTheRun) {
  Trace trace;
  for (NodeId source = 0; source < 4; ++source) {
    for (const Cycle last : {10, 20}) {
      trace.streams.push_back({.source = source,
                               .last = last,
                               .uses = std::vector<ChannelUse>(kMaxPageChannelUses / 5)});
    }
  }
  const ordered_json shown =
      data_of(ordered_json::object(), {.observed = {.trace = trace}})["streams"];
  EXPECT_EQ(shown["sender_stride"], 2);
  ASSERT_EQ(shown["rows"].size(), 4);
  EXPECT_EQ(shown["rows"].back()[0], 2);
  EXPECT_EQ(shown["rows"].back()[3], 20);
}

TEST(HtmlReport, CarriesTheLicenceNoticeOfItsPlottingLibrary) {
  if (!pages_have_charts()) GTEST_SKIP() << "this build lacks Plotly";
  EXPECT_THAT(page_of(ordered_json::object()),
              testing::HasSubstr("Plotly, Inc.\n* All rights reserved.\n* Licensed under the MIT"));
}

}  // namespace
}  // namespace flitcube

#include "app/report/html.h"

#include <gmock/gmock.h>

#include <nlohmann/json.hpp>

#include "sw/topology/hypercube.h"

namespace flitcube {
namespace {

using nlohmann::ordered_json;

// What a browser would read: the text up to the first tag.
ordered_json data_of(const ordered_json& result, const Trace& trace = {}) {
  const Hypercube cube(3);
  const std::string page = html_report("compact", result, ordered_json::object(), trace, &cube);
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

TEST(HtmlReport, CutsALongTraceBetweenPackets) {
  constexpr unsigned kHops = 7;
  Trace trace;
  for (std::uint32_t packet = 0; trace.uses.size() <= kMaxPageChannelUses; ++packet) {
    trace.packets.emplace_back();
    trace.uses.insert(trace.uses.end(), kHops, {.packet = packet});
  }
  const ordered_json shown = data_of(ordered_json::object(), trace)["trace"];
  EXPECT_EQ(shown["truncated"], true);
  EXPECT_EQ(shown["packets"]["source"].size(), kMaxPageChannelUses / kHops);
  EXPECT_EQ(shown["uses"]["from"].size(), kMaxPageChannelUses / kHops * kHops);
}

TEST(HtmlReport, CarriesTheLicenceNoticeOfItsPlottingLibrary) {
  EXPECT_THAT(html_report("sweep", ordered_json::object(), {}, {}, nullptr),
              testing::HasSubstr("Chart.js Contributors\n * Released under the MIT License"));
}

}  // namespace
}  // namespace flitcube

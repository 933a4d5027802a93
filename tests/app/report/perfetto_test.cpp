#include "app/report/perfetto.h"

#include <gmock/gmock.h>

#include <map>
#include <nlohmann/json.hpp>

#include "tests/support/program.h"

namespace flitcube {
namespace {

using nlohmann::json;

std::vector<json> events_of(const json& trace, const std::string& phase) {
  std::vector<json> events;
  for (const json& event : trace.at("traceEvents")) {
    if (event.at("ph") == phase) events.push_back(event);
  }
  return events;
}

long long cycle_of(const json& microseconds) {
  return std::llround(microseconds.get<double>() * 1000);
}

json two_hop_trace() {
  const Trace trace = {
      .packets = {{.source = 0, .target = 3, .hops = 2, .created = 5, .delivered = 1020}},
      .uses = {{.from = 0, .to = 1, .port = 0, .first = 7, .last = 1016},
               {.from = 1, .to = 3, .port = 1, .first = 9, .last = 1018}}};
  return json::parse(perfetto_trace(trace));
}

TEST(Perfetto, SpansAPacketFromCreationToDelivery) {
  EXPECT_EQ(cycle_of(events_of(two_hop_trace(), "b").at(0)["ts"]), 5);
  EXPECT_EQ(cycle_of(events_of(two_hop_trace(), "e").at(0)["ts"]), 1020);
}

TEST(Perfetto, JoinsTheHopsOfAPacket) {
  const std::vector<json> hops = events_of(two_hop_trace(), "X");
  ASSERT_EQ(hops.size(), 2);
  EXPECT_EQ(cycle_of(hops[1]["ts"]), 9);
  EXPECT_EQ(cycle_of(hops[1]["dur"]), 1010);
  EXPECT_EQ(hops[0]["bind_id"], hops[1]["bind_id"]);
  EXPECT_TRUE(!hops[0]["flow_in"] && hops[0]["flow_out"]);
  EXPECT_TRUE(hops[1]["flow_in"] && !hops[1]["flow_out"]);
}

TEST(Perfetto, CountsTheChannelsInUse) {
  std::map<long long, int> counts;
  for (const json& event : events_of(two_hop_trace(), "C")) {
    counts[cycle_of(event["ts"])] = event["args"]["in use"];
  }
  EXPECT_EQ(counts, (std::map<long long, int>{{7, 1}, {9, 2}, {1017, 1}, {1019, 0}}));
}

TEST(Perfetto, SaysWhenPacketsWereLeftOut) {
  EXPECT_EQ(json::parse(perfetto_trace({.truncated = true}))["otherData"]["truncated"], true);
}

// The viewer drops slices that overlap on a track.
TEST(Perfetto, HoldsEveryFlitHopOfARunInSlicesThatNeverOverlap) {
  const ScratchFolder folder;
  const ProgramResult run =
      run_flitcube({"migrate", "--from", "0xx00", "--to", "1x1x1", "--bytes", "500", "--strategy",
                    "ecube", "--set", "node.max_packet_flits=16", "--set", "router.vcs=2", "--json",
                    "--perfetto", folder.path("trace.json")});
  ASSERT_EQ(run.status, 0) << run.err;

  std::map<std::pair<int, long long>, long long> ends;
  std::uint64_t flits = 0;
  for (const json& slice : events_of(json::parse(folder.read("trace.json")), "X")) {
    ends[{slice["tid"], cycle_of(slice["ts"])}] = cycle_of(slice["ts"]) + cycle_of(slice["dur"]);
    flits += slice["args"]["flits"].get<std::uint64_t>();
  }
  EXPECT_EQ(flits, json::parse(run.out)["flit_hops"]);
  std::pair<int, long long> free_from;
  for (const auto& [start, end] : ends) {
    EXPECT_GE(start, free_from);
    free_from = {start.first, end};
  }
}

}  // namespace
}  // namespace flitcube

#include "app/formats/packet_file.h"

#include <fmt/format.h>
#include <gmock/gmock.h>

#include <algorithm>

#include "models/config/timing.h"
#include "sw/base/random.h"
#include "sw/base/text.h"
#include "sw/topology/kinds/hypercube.h"
#include "tests/app/formats/sent.h"
#include "tests/support/commands.h"
#include "tests/support/refusal.h"

namespace flitcube {
namespace {

using testing::HasSubstr;
using testing::IsEmpty;

constexpr const char* kColumns = "cycle,source,target,bytes,route,id,after\n";
constexpr PacketFormat kCubeFormat(3, 1, 4);

SendResult send_file(const std::string& text, const Config& config = {}, SendSpec spec = {}) {
  const Hypercube cube(3);
  spec.open = [&](const RowCheck& check) {
    return open_packet_file([&] { return LineReader::from_text("packets.csv", text); }, cube,
                            check);
  };
  return {cube, config, spec};
}

SendResult send_rows(const std::string& rows, const Config& config = {},
                     const SendSpec& options = {}) {
  return send_file(kColumns + rows, config, options);
}

std::string square_of(unsigned bytes) {
  return fmt::format("0,0,3,{0},0 1 3\n0,1,2,{0},1 3 2\n0,3,0,{0},3 2 0\n0,2,1,{0},2 0 1\n", bytes);
}

TEST(Send, RoutesOnlyTheRowsThatGiveNoRoute) {
  std::string rows = "0,0,1,4,0 1\n";
  for (unsigned row = 0; row < 40; ++row) rows += "0,0,1,4\n";
  const auto hops_with = [&](const Config& config) {
    const SendResult result = send_rows(rows, config, {.check_routes = true, .routing = "valiant"});
    EXPECT_THAT(result.verdict.failures, IsEmpty());
    EXPECT_EQ(result.delivered, 41U);
    std::vector<unsigned> hops(result.packets.size());
    std::ranges::transform(result.packets, hops.begin(), &SentPacket::hops);
    return hops;
  };
  const std::vector<unsigned> hops = hops_with({.router = {.vcs = 2}});
  EXPECT_EQ(hops[0], 1U);
  EXPECT_THAT(hops, testing::IsSupersetOf({1, 3, 5}));
  EXPECT_EQ(hops_with({.router = {.stages = 4, .vcs = 2}}), hops);
  EXPECT_NE(hops_with({.router = {.vcs = 2}, .seed = 2}), hops);
}

TEST(Send, DeliversAPacketAtTheCycleThatTheContractGives) {
  const SendResult result = send_rows("1000,0,7,40\n");
  EXPECT_TRUE(result.verdict.ok());
  EXPECT_EQ(result.packets[0].hops, 3U);
  EXPECT_EQ(result.packets[0].created, 1000U);
  EXPECT_EQ(result.packets[0].delivered, 1000 + unloaded_latency({}, kCubeFormat, 3, 11));
  EXPECT_EQ(result.cycles, result.packets[0].delivered);
}

TEST(Send, WaitsForSeveralRowsAndThenForItsDelay) {
  const std::string rows =
      "cycle,source,target,bytes,id,after,delay\n"
      "0,1,2,4,sum,7 b,100\n0,0,1,400,7,,\n30,2,1,4,b,,5\n900,3,1,4,,\"b, 7.0\",100\n";
  const std::vector<SentPacket> sent = send_file(rows).packets;
  EXPECT_EQ(sent[0].created, sent[1].delivered + 100);
  EXPECT_EQ(sent[2].created, 35);
  EXPECT_EQ(sent[3].created, 900);
}

TEST(Send, TakesAnIdWithBlanksAsOneId) {
  const auto sent = send_rows("0,0,1,400,,a\n0,2,3,400,,b\n0,4,5,4,,a b\n0,6,7,4,,,a b\n").packets;
  EXPECT_EQ(sent[3].created, sent[2].delivered);
}

TEST(Send, RefusesAListWithAnUnknownIdOrALoop) {
  EXPECT_REFUSED(send_rows("0,0,1,4,,a\n0,0,1,4,,,a z\n"),
                 ":3: after is 'a z', and no row has that id, nor the id 'z'");
  EXPECT_REFUSED(send_rows("0,0,1,4,,a\n0,0,1,4,,b,a c\n0,0,1,4,,c,a b\n"), "can never be sent");
}

TEST(Send, FollowsTheGivenRouteThroughUTurns) {
  const SendResult result = send_rows("0,0,1,4,0 2 0 4 5 1\n");
  EXPECT_EQ(result.packets[0].hops, 5U);
  EXPECT_EQ(result.verdict.counters.flit_hops, 10U);
}

TEST(Send, LoopsASelfAddressedPacketBack) {
  const SendResult result = send_rows("0,5,5,16\n0,5,5,0,5\n");
  EXPECT_EQ(result.delivered, 2U);
  EXPECT_EQ(result.packets[0].hops, 0U);
  EXPECT_EQ(result.verdict.counters.flit_hops, 0U);
}

TEST(Send, AFileWithoutRowsTakesNoTime) {
  const SendResult result = send_rows("");
  EXPECT_TRUE(result.verdict.ok());
  EXPECT_EQ(result.cycles, 0U);
}

TEST(Send, TwoPacketsOverOneChannelReportBlockedCycles) {
  const SendResult shared = send_rows("0,0,3,256,0 1 3\n0,1,7,256,1 3 7\n");
  EXPECT_GT(shared.verdict.counters.blocked_cycles, 60U);
  EXPECT_TRUE(shared.verdict.ok());
  EXPECT_EQ(send_rows("0,0,3,256,0 2 3\n0,1,7,256,1 3 7\n").verdict.counters.blocked_cycles, 0U);
}

TEST(Send, FourLongPacketsRoundASquareDeadlock) {
  const SendResult result =
      send_rows(square_of(1024) + "5000,4,5,8\n6000,0,1,8,,late\n0,4,6,8,,,late\n");
  EXPECT_FALSE(result.verdict.ok());
  EXPECT_THAT(result.verdict.deadlock,
              testing::UnorderedElementsAre(Link{0, 1}, Link{1, 3}, Link{3, 2}, Link{2, 0}));
  EXPECT_EQ(result.packets[0].delivered, kNever);
  EXPECT_NE(result.packets[4].delivered, kNever);
  EXPECT_EQ(result.packets[6].created, kNever);
}

TEST(Send, ASlowSenderIsNoDeadlock) {
  Config config;
  config.link.cycles = 1000;
  config.router.buffer_flits = 1;
  const SendResult result = send_rows("0,0,7,400\n1,1,7,4\n1000000000000,0,1,4\n", config);
  EXPECT_TRUE(result.verdict.ok());
  EXPECT_EQ(result.delivered, 3U);
}

TEST(Send, TheRouteCheckFindsACycleThatThisTimingEscapes) {
  const SendResult result = send_rows(square_of(4), {}, {.check_routes = true});
  EXPECT_EQ(result.delivered, 4U);
  EXPECT_THAT(result.verdict.deadlock, IsEmpty());
  EXPECT_EQ(result.all[figures::kDependencyCycle].size(), 4U);
  EXPECT_FALSE(result.verdict.ok());
  EXPECT_TRUE(
      send_rows("0,0,3,4\n0,1,2,4\n0,3,0,4\n0,2,1,4\n", {}, {.check_routes = true}).verdict.ok());
}

TEST(Send, ADatelineInTheClassesFreesTheSquare) {
  const auto square_with = [](const char* most, const char* last) {
    return send_file(fmt::format("cycle,source,target,bytes,route,classes\n0,0,3,1024,0 1 3,{0}\n"
                                 "0,1,2,1024,1 3 2,{0}\n0,3,0,1024,3 2 0,{0}\n"
                                 "0,2,1,1024,2 0 1,{1}\n",
                                 most, last),
                     {{.vcs = 2}}, {.check_routes = true});
  };
  EXPECT_THAT(square_with("lower", "Lower  UPPER").verdict.failures, IsEmpty());
  const SendResult one_class = square_with("upper", "upper upper");
  EXPECT_EQ(one_class.verdict.deadlock.size(), 4U);
  EXPECT_EQ(one_class.all[figures::kDependencyCycle].size(), 4U);
}

TEST(Send, KeepsARowWithoutARouteToItsClass) {
  const auto delivery_of_second = [](const char* its_class) {
    return send_file(
               fmt::format("cycle,source,target,bytes,classes\n0,0,3,4KiB,lower\n5,1,3,8,{}\n",
                           its_class),
               {{.vcs = 2}})
        .packets[1]
        .delivered;
  };
  EXPECT_LT(delivery_of_second("upper"), 30U);
  EXPECT_GT(delivery_of_second("lower"), 1024U);
}

TEST(SendCommand, RefusesAClassThatTheRoutingCannotGive) {
  const ScratchFolder scratch;
  expect_refusal(
      run_flitcube(
          {"send", "--topology", "torus:8", "--packets",
           scratch.write("p.csv",
                         "cycle,source,target,bytes,classes\n0,7,1,8,upper\n0,7,1,8,lower\n")}),
      "p.csv:3: the routing needs another class");
}

TEST(SendCommand, GivesTheWaitAtTheSource) {
  const ScratchFolder scratch;
  const ProgramResult result =
      run_flitcube({"send", "--topology", "cube:1", "--set", "router.vcs=2", "--packets",
                    scratch.write("p.csv",
                                  "cycle,source,target,bytes,route,classes\n"
                                  "0,0,1,4KiB,0 1,lower\n1,0,1,8,0 1,upper\n")});
  EXPECT_THAT(result.out, testing::ContainsRegex("waits at sources +1,024 cycles"));
}

TEST(PacketFile, NamesTheCauseOfBadClasses) {
  const std::vector<std::pair<std::string, std::string>> cases{
      {",lower upper", ":2: a row that gives no route takes one class"},
      {"0 1 3,any any any", ":2: there are 3 classes for a route of 2 hops"},
      {"0 1 3,lower 1", ":2: a class is '1'"},
  };
  for (const auto& bad : cases) {
    EXPECT_REFUSED(send_file("cycle,source,target,bytes,route,classes\n0,0,3,4," + bad.first),
                   bad.second);
  }
}

TEST(Send, SplitsASendThatIsLongerThanAPacketMayBe) {
  Config config;
  config.node.max_packet_flits = 5;
  // More pieces than are queued at once, and a short last one.
  const SendResult result = send_rows("0,0,1,48004\n", config);
  constexpr unsigned kFlits = 12'001 + 3001;
  EXPECT_EQ(result.verdict.counters.flit_hops, kFlits);
  EXPECT_EQ(result.cycles, unloaded_latency(config, kCubeFormat, 1, kFlits));
}

TEST(Send, RefusesARowForWhichNoPayloadFits) {
  Config config;
  config.node.max_packet_flits = 1;
  EXPECT_REFUSED(send_rows("0,0,1,0\n0,0,1,4\n", config),
                 "packets.csv:3: a packet of at most 1 flits");
}

TEST(Send, StartUpDelaysEveryRow) {
  Config config;
  config.node.startup_cycles = 350;
  const std::string rows = "10,0,7,8,,a\n0,7,0,8,,,a\n";
  EXPECT_EQ(send_rows(rows, config).cycles, send_rows(rows).cycles + 700);
}

TEST(Send, ARowWaitsForTheOneItNamesAndForItsOwnCycle) {
  const SendResult result = send_rows("0,7,0,8,,b,1.0\n5,0,7,400,,1\n900,0,1,8,,,b\n0,2,3,8,,,1\n");
  EXPECT_EQ(result.packets[0].created, result.packets[1].delivered);
  EXPECT_EQ(result.packets[3].created, result.packets[1].delivered);
  EXPECT_EQ(result.packets[2].created, 900U);
}

TEST(Send, TheOrderOfRowsChangesNoCycle) {
  Random random(1);
  std::vector<std::string> rows;
  for (unsigned row = 0; row < 300; ++row) {
    const auto source = random.below(8);
    const auto target = random.below(8);
    rows.push_back(fmt::format("{},{},{},{}", 2 * row, source, target, random.below(200)));
  }
  const SendResult sorted = send_rows(joined(rows, "\n"));
  random.shuffle(rows);
  for (const SentPacket& packet : send_rows(joined(rows, "\n")).packets) {
    EXPECT_EQ(packet.delivered, sorted.packets[packet.created / 2].delivered);
  }
}

TEST(Send, ListsOnlyTheRowsAskedFor) {
  const SendResult result = send_rows(square_of(4), {}, {.listed_rows = 1});
  EXPECT_EQ(result.packets.size(), 1U);
  EXPECT_EQ(result.delivered, 4U);
}

TEST(PacketFile, ReadsTheSameHoweverASpreadsheetSavedIt) {
  const SendResult saved = send_file(
      "\xef\xbb\xbfMy packets;;;;\r\nBytes;Source;Target;Cycle;Route\r\n;;;;\r\n"
      "1 KiB;0;3;7.0;\"0 2 3\"\r\n");
  EXPECT_EQ(saved.cycles, send_rows("7,0,3,1024,0 2 3\n").cycles);
}

TEST(PacketFile, NamesTheLineAndTheCauseOfABadRow) {
  const std::vector<std::pair<std::string, std::string>> cases{
      {"0,0,8,4", ":3: target is '8'"},
      {"-1,0,1,4", ":3: cycle is '-1'"},
      {"0,0,1,2GiB", ":3: bytes"},
      {"0,0,3,4,0 3", ":3: cube:3 has no link from 0 to 3"},
      {"0,0,3,4,0 1", ":3: the route runs from 0 to 1"},
      {"0,0,1,4,,a", ":3: the id 'a' is already used on line 2"},
      {"0,0,1,4,,,z", ":3: after is 'z', and no row has that id"},
      {"0,0,1,4,,b,b", ":3: 'b' can never be sent"},
      {"0,0,1,4,,b,c\n0,0,1,4,,c,b", "can never be sent"},
  };
  for (const auto& bad : cases) {
    EXPECT_REFUSED(send_rows("0,0,1,4,,a\n" + bad.first), bad.second);
  }
}

TEST(SendCommand, ExitsWithOneOnDeadlockAndStillPrintsEveryRow) {
  const ProgramResult result = run_flitcube({"send", "--topology", "cube:2", "--json", "--packets",
                                             source_path("examples/packets/square.csv")});
  EXPECT_EQ(result.status, 1);
  EXPECT_THAT(result.out,
              HasSubstr(R"({"source":2,"target":1,"created":0,"delivered":null,"hops":2}])"));
}

TEST(SendCommand, TakesEveryRoutingAmongSwitchesButOnlyBetweenEndpoints) {
  const ScratchFolder scratch;
  const std::string tree = "file:" + scratch.write("tree.csv", "a,b\n0,s0\n1,s0\n2,s1\ns0,s1\n");
  const auto send = [&](const std::string& row, std::string_view routing = "minimal") {
    return run_flitcube({"send", "--topology", tree, "--set", "router.vcs=2", "--json", "--routing",
                         std::string(routing), "--packets",
                         scratch.write("packets.csv", "cycle,source,target,bytes,route\n" + row)});
  };
  for (const RoutingPolicy& policy : routing_policies()) {
    if (policy.name == kAdaptiveRouting) continue;
    EXPECT_THAT(send("0,0,2,4", policy.name).out, HasSubstr(R"("hops":1})")) << policy.name;
  }
  EXPECT_THAT(send("0,0,3,4").err, HasSubstr(":2: node 3"));
  EXPECT_THAT(send("0,0,2,4,0 3 1 3 4 2").err, HasSubstr(":2: the route passes through node 1"));
}

TEST(SendCommand, ReadsAPipe) {
  const ProgramResult result =
      Process({"sh", "-c", R"(cat "$1" | "$0" send --topology cube:3 --packets /dev/stdin)",
               flitcube_path(), source_path("examples/packets/request-reply.csv")})
          .wait();
  EXPECT_THAT(result.out, HasSubstr("4 of 4")) << result.err;
}

}  // namespace
}  // namespace flitcube

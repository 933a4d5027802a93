#include "app/formats/netrace.h"

#include <gmock/gmock.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "sw/base/files.h"
#include "sw/base/random.h"
#include "sw/topology/kinds/hypercube.h"
#include "tb/workloads/send/send.h"
#include "tests/app/formats/sent.h"
#include "tests/support/commands.h"
#include "tests/support/refusal.h"

namespace flitcube {
namespace {

struct TracedPacket {
  Cycle cycle = 0;
  std::uint8_t source = 0;
  std::uint8_t target = 0;
  // Indexes of later packets.
  std::vector<std::uint32_t> waiters;
  std::uint8_t type = 2;
};

template <typename... Fields>
std::string packed(Fields... fields) {
  return (std::string(reinterpret_cast<const char*>(&fields), sizeof fields) + ...);
}

// Of eight ranks, in one region.
std::string trace_of(const std::vector<TracedPacket>& packets) {
  const std::uint64_t count = packets.size();
  std::string bytes = packed(0x484a5455U, 1.0F, std::array<char, 30>{"test"}, std::uint16_t{8},
                             Cycle{0}, count, 3U, 1U, Cycle{0}) +
                      "abc" + packed(Cycle{0}, Cycle{0}, count);
  for (std::uint32_t id = 0; const TracedPacket& packet : packets) {
    bytes += packed(packet.cycle, id++, 0U, packet.type, packet.source, packet.target, '\0',
                    static_cast<std::uint8_t>(packet.waiters.size()));
    for (const std::uint32_t waiter : packet.waiters) bytes += packed(waiter);
  }
  return bytes;
}

SendResult play_trace(std::string_view rest, unsigned dimensions = 3,
                      std::optional<std::uint32_t> region = {}) {
  const Hypercube cube(dimensions);
  const auto source = [&](std::span<std::uint8_t> bytes) {
    const std::size_t count = std::min(bytes.size(), rest.size());
    std::copy_n(rest.begin(), count, bytes.begin());
    rest.remove_prefix(count);
    return count;
  };
  const auto open = [&](const RowCheck&) {
    return std::make_unique<NetraceReader>("trace", source, region, same_numbers(cube));
  };
  return {cube, {}, {open}};
}

ProgramResult send_netrace(const std::string& path, std::vector<std::string> more = {}) {
  more.insert(more.begin(), {"send", "--json", "--topology", "cube:3", "--netrace", path});
  return run_flitcube(more);
}

TEST(Netrace, StartsEachPacketExactlyWhenItsWaitsEnd) {
  Random random(1);
  std::vector<TracedPacket> packets(2000);
  std::uint64_t waits = 0;
  for (std::uint32_t index = 0; index < packets.size(); ++index) {
    packets[index] = {index * Cycle{5}, static_cast<std::uint8_t>(random.below(8)),
                      static_cast<std::uint8_t>(random.below(8))};
    for (std::uint32_t later = index;
         random.chance(0.5) && (later += 1 + random.below(20)) < packets.size(); ++waits) {
      packets[index].waiters.push_back(later);
    }
  }
  const SendResult result = play_trace(trace_of(packets));
  ASSERT_EQ(result.delivered, packets.size());
  EXPECT_EQ(result.bytes, 72 * packets.size());
  EXPECT_EQ(result.waits, waits);
  for (std::size_t index = 0; index < packets.size(); ++index) {
    EXPECT_EQ(result.packets[index].created, packets[index].cycle);
    for (const std::uint32_t waiter : packets[index].waiters) {
      packets[waiter].cycle = std::max(packets[waiter].cycle, result.packets[index].delivered);
    }
  }
}

TEST(Netrace, RefusesATraceThatIsCutAnywhere) {
  const std::string whole = trace_of({{0, 0, 1, {1}}, {0, 1, 0}});
  for (std::size_t size = 4; size < whole.size(); ++size) {
    EXPECT_REFUSED(play_trace(whole.substr(0, size)), "truncated");
  }
}

TEST(Netrace, RefusesABadTraceAndNamesTheCause) {
  EXPECT_REFUSED(play_trace(""), "empty");
  EXPECT_REFUSED(play_trace("cycle,source,target,bytes\n"), "no Netrace trace");
  EXPECT_REFUSED(play_trace(trace_of({}).replace(4, 4, packed(2.0F))), "version 2");
  EXPECT_REFUSED(play_trace(trace_of({{}}) + "x"), "goes on after the 1 packets");
  EXPECT_REFUSED(play_trace(trace_of({{}, {.type = 7}})), "packet 2 of 2 has the type 7");
  EXPECT_REFUSED(play_trace(trace_of({{.target = 8}})), "names rank 8");
  EXPECT_REFUSED(play_trace(trace_of({{5}, {4}})), "earlier cycle");
  EXPECT_REFUSED(play_trace(trace_of({}), 2), "rank 4 has no node");
}

TEST(Netrace, ARegionStartsAtItsOwnFirstCycle) {
  // Three regions of a million cycles, with one packet each. The last comes a cycle early.
  std::string trace = packed(0x484a5455U, 1.0F, std::array<char, 30>{"test"}, std::uint16_t{8},
                             Cycle{0}, Cycle{3}, 0U, 3U, Cycle{0});
  for (Cycle region = 0; region < 3; ++region) {
    trace += packed(21 * region, Cycle{1'000'000}, Cycle{1});
  }
  for (const Cycle cycle : {5, 1'000'040, 1'999'999}) {
    trace += packed(cycle, 0U, 0U, '\1', '\0', '\1', '\0', '\0');
  }
  EXPECT_EQ(play_trace(trace, 3, 0).packets.at(0).created, 5);
  EXPECT_EQ(play_trace(trace, 3, 1).packets.at(0).created, 40);
  EXPECT_EQ(play_trace(trace, 3, 2).packets.at(0).created, 0);
  EXPECT_EQ(play_trace(trace).packets.at(1).created, 1'000'040);
}

TEST(NetraceCommand, PlaysARegionOnTheNodesOfAMapping) {
  const std::string trace = source_path("examples/traces/reads.tra.bz2");
  const auto whole = nlohmann::json::parse(send_netrace(trace).out);
  EXPECT_EQ(whole["delivered"], 16);
  EXPECT_EQ(whole["bytes"], 8 * (8 + 72));
  EXPECT_EQ(whole["waits"], 12);
  const auto part =
      nlohmann::json::parse(send_netrace(trace, {"--region", "1", "--mapping",
                                                 source_path("examples/traces/far-apart.csv")})
                                .out);
  EXPECT_EQ(part["delivered"], 8);
  EXPECT_EQ(part["packets"][0]["target"], 3);
  EXPECT_THAT(send_netrace(trace, {"--region", "2"}).err, testing::HasSubstr("it has 2 regions"));
}

TEST(NetraceCommand, PassesOverZerosAfterTheEnd) {
  const ScratchFolder folder;
  const std::string good =
      read_file(source_path("examples/traces/reads.tra.bz2"), 1 << 20, kNoContext);
  const std::string plain = send_netrace(folder.write("trace", good)).out;
  for (const std::size_t zeros : {1, 512, 100'000}) {
    const ProgramResult padded = send_netrace(folder.write("trace", good + std::string(zeros, 0)));
    EXPECT_EQ(padded.status, 0) << padded.err;
    EXPECT_EQ(padded.out, plain);
  }
}

TEST(NetraceCommand, RefusesWhatBzip2CannotRead) {
  const ScratchFolder folder;
  const std::string good =
      read_file(source_path("examples/traces/reads.tra.bz2"), 1 << 20, kNoContext);
  for (const auto& [bytes, cause] : std::vector<std::pair<std::string, std::string>>{
           {good.substr(0, good.size() - 3), "truncated"},
           {std::string(good).replace(20, 30, 30, 'x'), "damaged"},
           {trace_of({}), "not compressed with bzip2"},
           {good + "junk", "other data follows"},
           {good + good, "goes on after"}}) {
    expect_refusal(send_netrace(folder.write("trace", bytes)), cause);
  }
}

TEST(RankMapping, NamesTheLineOfABadRow) {
  const auto read = [](const std::string& rows) {
    return read_rank_mapping(LineReader::from_text("map.csv", "Node;Rank\n" + rows), Hypercube(2));
  };
  EXPECT_EQ(read("3;0\n3;1\n")[1], 3);
  EXPECT_REFUSED(read("3;0\n2;0\n"), "map.csv:3: rank 0 is on node 3 already");
  EXPECT_REFUSED(read("4;0\n"), "map.csv:2: node is '4'");
}

}  // namespace
}  // namespace flitcube

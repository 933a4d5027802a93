#include "tests/support/scripted_run.h"

#include <fmt/format.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <deque>

#include "sw/base/random.h"

namespace flitcube {
namespace {

class PacketPlayer final : public Workload, public Resident {
 public:
  PacketPlayer(Fabric& fabric, const ScriptedPacket& packet, std::size_t index, ScriptedRun& run)
      : fabric_(fabric), packet_(packet), index_(index), run_(run) {
    fabric.wake_at(packet.cycle, *this);
  }

  void on_wake(Cycle /*now*/) override {
    const std::vector<NodeId> nodes = fabric_.topology().nodes_on(packet_.source, packet_.route);
    const NodeId target = nodes.back();
    const auto account = static_cast<Account>(index_ % fabric_.options().accounts);
    if (!packet_.memory_bytes) {
      fabric_.inject(*this, {packet_.source, target, packet_.route, packet_.payload_flits, index_,
                             0, false, account});
      return;
    }
    Random random(index_);
    sent_.resize(*packet_.memory_bytes);
    received_.resize(sent_.size());
    for (std::uint8_t& byte : sent_) byte = random.next();
    std::vector<std::uint8_t> header(fabric_.format().header_bytes(packet_.route.size()));
    const Group group = fabric_.residents().new_group();
    for (const NodeId node : nodes) fabric_.residents().add(node, group, *this);
    fabric_.start({group, packet_.source, fabric_.format().write_header(packet_.route, header), 0,
                   *packet_.memory_bytes, packet_.offset, account});
  }

  void on_delivery(const Delivery& delivery) override {
    run_.log += fmt::format("packet {}: {} to {} at node {}\n", index_, delivery.injected,
                            delivery.delivered, delivery.target);
    run_.delivered[index_] = delivery.delivered;
  }

  std::span<const std::uint8_t> read(std::uint32_t address, ByteCount bytes) override {
    return std::span(sent_).subspan(address, bytes);
  }

  void on_sent(std::uint32_t /*from*/, ByteCount bytes) override {
    run_.log += fmt::format("packet {}: {} bytes sent by {}\n", index_, bytes, fabric_.now());
  }

  void write(ByteCount offset, std::span<const std::uint8_t> bytes) override {
    for (const std::uint8_t byte : bytes) {
      // Fillers may land anywhere.
      if (offset - packet_.offset < received_.size()) received_[offset - packet_.offset] = byte;
      written_ += scramble(std::uint64_t{offset++} << 8 | byte);
    }
  }

  void on_received(const Arrival& arrival) override {
    run_.log += fmt::format(
        "packet {}: {} bytes at {} of node {} from node {} by {}, digest {:x}\n", index_,
        arrival.bytes, arrival.offset, arrival.target, arrival.source, fabric_.now(), written_);
    if (received_ == sent_) run_.delivered[index_] = fabric_.now();
  }

 private:
  Fabric& fabric_;
  const ScriptedPacket& packet_;
  std::size_t index_;
  ScriptedRun& run_;
  std::vector<std::uint8_t> sent_;
  std::vector<std::uint8_t> received_;
  std::uint64_t written_ = 0;
};

std::uint64_t digest_of(const Activity& activity) {
  std::uint64_t digest = 0;
  for (const ChannelActivity& channel : activity) {
    for (const std::uint64_t count :
         {channel.buffer_writes, channel.buffer_reads, channel.blocked_cycles,
          channel.starved_cycles, channel.grants, channel.flits_sent, channel.blocked_on,
          channel.starved_on, channel.packets_sent}) {
      digest = scramble(digest + count + 1);
    }
    const EnergyEvents& events = channel.events;
    for (const std::int64_t count :
         {events.wake_cycles, events.delayed_flits, events.bodies, events.turns,
          events.drain_cycles, events.like_ahead, events.like_slot, events.like_on_wires}) {
      if (count != 0) digest = scramble(digest + static_cast<std::uint64_t>(count));
    }
  }
  return digest;
}

std::string text_of(const Counters& counters, std::uint64_t packets) {
  return fmt::format("{} hops, {} blocked, {} starved, {} queued, {} in flight", counters.flit_hops,
                     counters.blocked_cycles, counters.credit_wait_cycles,
                     counters.injection_wait_cycles, packets);
}

std::string counters_line(const Fabric& fabric) {
  const Counters all = fabric.counters();
  std::string line = fmt::format("cycle {}: {}, {} on 0:0, activity {:x}\n", fabric.now(),
                                 text_of(all, fabric.packets_in_flight()),
                                 fabric.flits_sent({0, 0}), digest_of(fabric.activity()));
  Counters sum;
  std::uint64_t packets = 0;
  for (unsigned account = 0; account < fabric.options().accounts; ++account) {
    const Counters share = fabric.counters(account);
    line +=
        fmt::format("account {}: {}\n", account, text_of(share, fabric.packets_in_flight(account)));
    EXPECT_EQ(share.skipped_cycles, all.skipped_cycles);
    sum += share;
    packets += fabric.packets_in_flight(account);
  }
  EXPECT_EQ(text_of(sum, packets), text_of(all, fabric.packets_in_flight()));
  return line;
}

}  // namespace

ScriptedRun run_script(const Topology& topology, const Config& config,
                       const std::vector<ScriptedPacket>& script, const FabricOptions& options,
                       Cycle stride, const Fabric::NetworkMaker& maker) {
  Fabric fabric(topology, config, options, maker);
  ScriptedRun run{std::vector<Cycle>(script.size(), kNever)};
  std::deque<PacketPlayer> players;
  for (std::size_t index = 0; index < script.size(); ++index) {
    players.emplace_back(fabric, script[index], index, run);
  }
  do {
    run.end = fabric.run(stride == kNever ? kNever : fabric.now() + stride);
    run.log += counters_line(fabric);
  } while (run.end == RunEnd::kReachedCycle);
  run.verdict = judge(fabric, run.end);
  for (const std::string& failure : run.verdict.failures) run.log += failure + "\n";
  run.log += fmt::format("{} never arrived whole\n", std::ranges::count(run.delivered, kNever));
  run.activity = fabric.activity();
  run.trace = fabric.trace();
  for (const ChannelUse& use : run.trace.uses) {
    run.log += fmt::format("{} on {}->{}/{}: {} flits, {} to {}\n", use.packet, use.from, use.to,
                           use.vc, use.flits, use.first, use.last);
  }
  return run;
}

}  // namespace flitcube

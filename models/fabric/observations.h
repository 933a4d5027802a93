#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "sw/base/types.h"

// What can be seen of a fabric from outside. Every engine gives the same values.
namespace flitcube {

// Workloads that share a fabric each have an account, on which their packets are counted.
using Account = std::uint16_t;

struct Counters {
  // Flits times links crossed.
  std::uint64_t flit_hops = 0;
  // Summed over buffers: the front flit waited for an output that another packet held or won.
  std::uint64_t blocked_cycles = 0;
  // Summed over buffers: the front flit waited for a credit.
  std::uint64_t credit_wait_cycles = 0;
  // Summed over sends: cycles in the source queue, waiting for the injection channel.
  std::uint64_t injection_wait_cycles = 0;
  // Advanced in whole periods of steady streaming; 0 on every engine but `fast`.
  std::uint64_t skipped_cycles = 0;

  Counters& operator+=(const Counters& more) {
    flit_hops += more.flit_hops;
    blocked_cycles += more.blocked_cycles;
    credit_wait_cycles += more.credit_wait_cycles;
    injection_wait_cycles += more.injection_wait_cycles;
    skipped_cycles += more.skipped_cycles;
    return *this;
  }
  Counters operator*(std::uint64_t times) const {
    return {times * flit_hops, times * blocked_cycles, times * credit_wait_cycles,
            times * injection_wait_cycles, times * skipped_cycles};
  }
  Counters operator-(const Counters& earlier) const {
    return {flit_hops - earlier.flit_hops, blocked_cycles - earlier.blocked_cycles,
            credit_wait_cycles - earlier.credit_wait_cycles,
            injection_wait_cycles - earlier.injection_wait_cycles,
            skipped_cycles - earlier.skipped_cycles};
  }
};

// What costs energy beyond the flits and their waits, at one channel of one router.
struct EnergyEvents {
  // As an input. Cycles in which a buffer is clocked, though no flit leaves it or waits to.
  std::int64_t wake_cycles = 0;
  // Flits that had to wait, for however long.
  std::int64_t delayed_flits = 0;
  // Packets with more than a head.
  std::int64_t bodies = 0;
  // Packets that take another output than the one before them in their buffer.
  std::int64_t turns = 0;
  // For each flit, the cycles that its output had idled, up to the router's stages.
  std::int64_t drain_cycles = 0;
  // The bits that a flit shares with the one ahead in its buffer, less those in which they differ;
  // and the same of the one whose slot it takes. Payloads stand for random data, which makes that
  // 0, so only pairs of heads count.
  std::int64_t like_ahead = 0;
  std::int64_t like_slot = 0;
  // As an output: the same of the flit before it on the wires.
  std::int64_t like_on_wires = 0;

  void add(const EnergyEvents& more, std::int64_t times) {
    wake_cycles += times * more.wake_cycles;
    delayed_flits += times * more.delayed_flits;
    bodies += times * more.bodies;
    turns += times * more.turns;
    drain_cycles += times * more.drain_cycles;
    like_ahead += times * more.like_ahead;
    like_slot += times * more.like_slot;
    like_on_wires += times * more.like_on_wires;
  }
  friend bool operator==(const EnergyEvents&, const EnergyEvents&) = default;
};

// What one channel of one router has done, over all its virtual channels.
struct ChannelActivity {
  // As an input.
  std::uint64_t buffer_writes = 0;
  std::uint64_t buffer_reads = 0;
  std::uint64_t blocked_cycles = 0;
  std::uint64_t starved_cycles = 0;
  // As an output. Each grant takes a flit through the crossbar, and all but spent headers go on.
  std::uint64_t grants = 0;
  std::uint64_t flits_sent = 0;
  // The waits of the router's inputs again, each at the output that it was for.
  std::uint64_t blocked_on = 0;
  std::uint64_t starved_on = 0;
  // As an output: the tails among its flits.
  std::uint64_t packets_sent = 0;
  // Zeros unless FabricOptions::energy_events asks for them.
  EnergyEvents events;

  ChannelActivity operator-(const ChannelActivity& earlier) const {
    EnergyEvents since = events;
    since.add(earlier.events, -1);
    return {buffer_writes - earlier.buffer_writes,
            buffer_reads - earlier.buffer_reads,
            blocked_cycles - earlier.blocked_cycles,
            starved_cycles - earlier.starved_cycles,
            grants - earlier.grants,
            flits_sent - earlier.flits_sent,
            blocked_on - earlier.blocked_on,
            starved_on - earlier.starved_on,
            packets_sent - earlier.packets_sent,
            since};
  }
  friend bool operator==(const ChannelActivity&, const ChannelActivity&) = default;
};

// A packet whose tail has reached its target.
struct Delivery {
  // Its sender's name for it.
  std::uint64_t label = 0;
  NodeId source = 0;
  NodeId target = 0;
  std::uint32_t hops = 0;
  // As injected, header included.
  std::uint32_t flits = 0;
  Cycle created = 0;
  // Its head left the source queue.
  Cycle injected = 0;
  Cycle delivered = 0;
  // Of a send from memory: the offset that the packet carried, and the bytes that it put there.
  ByteCount offset = 0;
  ByteCount bytes = 0;
  std::uint8_t vnet = 0;
  // Its header left the order of the hops to the routers.
  bool is_adaptive = false;
  // Of a multicast: whether it was dropped on the way, and whether all others have arrived.
  bool is_copy = false;
  bool is_last = true;
};

// One packet's passage over one link: the cycles in which its first and last flits left `from`.
struct ChannelUse {
  // An index into Trace::packets.
  std::uint32_t packet = 0;
  NodeId from = 0;
  NodeId to = 0;
  Port port = 0;
  std::uint8_t vc = 0;
  std::uint32_t flits = 0;
  Cycle first = 0;
  Cycle last = 0;
};

// Packets that followed one another along one route.
struct Stream {
  NodeId source = 0;
  NodeId target = 0;
  std::uint64_t packets = 0;
  // From the first injection to the last delivery. Lost packets have streams that count none.
  Cycle first = 0;
  Cycle last = 0;
  // One for each link of the route, over all the packets.
  std::vector<ChannelUse> uses;
};

struct PinTrace;

struct Trace {
  static constexpr std::size_t kMaxPackets = 200'000;

  // In order of delivery.
  std::vector<Delivery> packets;
  // By packet, and along its route.
  std::vector<ChannelUse> uses;
  // Later packets were left out.
  bool truncated = false;
  // For the library's own use.
  std::shared_ptr<PinTrace> pins;
  // Also for its own use. Every send from memory, however long the run, by source and route. A
  // stream goes on over pauses of up to `stream_pause` cycles, which grows to keep the streams few.
  std::vector<Stream> streams;
  Cycle stream_pause = 0;
  // A stream for each packet that has entered a link and has not arrived. `last` is kNever, in it
  // and in each use that its tail has not left.
  std::vector<Stream> undelivered;
};

// The packet on a virtual channel of `holds` cannot go on until it has `wants`.
struct Wait {
  Channel holds;
  std::uint8_t vc = 0;
  Channel wants;
  VcClass vc_class = VcClass::kAny;
};

// The first output on which the model and the RTL differ.
struct Mismatch {
  Cycle cycle = 0;
  NodeId node = 0;
  std::string port;
  std::string field;
  std::string model;
  std::string rtl;
};

// Each flit that was injected or copied must be in exactly one of the next three counts.
struct Census {
  std::uint64_t injected_flits = 0;
  std::uint64_t ejected_flits = 0;
  std::uint64_t spent_header_flits = 0;
  std::uint64_t buffered_flits = 0;
  // Spent by a sender, for a flit that is no longer in the buffer, and never returned.
  std::uint64_t missing_credits = 0;
  std::uint64_t copied_flits = 0;
};

}  // namespace flitcube
